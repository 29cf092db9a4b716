// A bare file's column is text if its sample had no times, or not only times. A time in ISO 8601 may still lie in it,
// and Hive's date functions would take that for NULL, so it is respelt on its way to them.
import { parseIsoTimestamp } from '../../time/iso';
import { formatTimestamp } from '../../time/text';
import { STRING } from '../../types';
import { TextVector } from '../../vectors';
import type { ScalarOperation } from './operation';

/** From this offset on, Hive's spelling has only digits, colons, a point and a space. */
const DAY_OFFSET = 8;
const FOREIGN_CHARACTER = /[^\d:. ]/;
const [ZERO, COLON, POINT, SPACE] = Buffer.from('0:. ');

export const respellTimes: ScalarOperation = {
  result: STRING,
  call(text: string) {
    const time = FOREIGN_CHARACTER.test(text.slice(DAY_OFFSET)) ? parseIsoTimestamp(text) : null;
    return time === null ? text : formatTimestamp(time);
  },
  vectorized([vector]) {
    const { bytes, starts, ends, nulls, view, length } = vector as TextVector;
    for (let row = 0; row < length; row++) {
      for (let offset = starts[row] + DAY_OFFSET; offset < ends[row]; offset++) {
        const byte = bytes[offset];
        if ((byte < ZERO || byte > COLON) && byte !== POINT && byte !== SPACE) return undefined;
      }
    }
    return new TextVector(STRING, bytes, starts, ends, nulls, view);
  },
};
