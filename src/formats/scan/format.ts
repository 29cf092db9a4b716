import { STRING } from '../../types';
import { outputCompression } from '../compression';
import { HIVE } from '../describing';
import type { FileClasses, FileFormat } from '../format';
import { textSpecOf } from '../serde/specs';
import type { TextSpec } from '../spec';
import { textCode } from './index';

export const LAZY_SIMPLE_SERDE = `${HIVE}.serde2.lazy.LazySimpleSerDe`;
export const OPENX_SERDE = 'org.openx.data.jsonserde.JsonSerDe';
/** Spark reads CSV without a SerDe, so the name of its reader stands for one. */
export const SPARK_CSV_SERDE = 'org.apache.spark.sql.execution.datasources.csv.CSVFileFormat';
const JSON_SERDE = `${HIVE}.serde2.JsonSerDe`;

export const TEXT_FILE: FileClasses = {
  inputFormat: 'org.apache.hadoop.mapred.TextInputFormat',
  outputFormat: `${HIVE}.ql.io.HiveIgnoreKeyTextOutputFormat`,
};

/** Every file that is made of lines. A SerDe, or for a bare file a sample, says how a line stands for a row. */
export const text: FileFormat<TextSpec> = {
  name: 'text',
  kinds: ['text', 'csv', 'opencsv', 'sparkcsv', 'regex', 'json'],
  extensions: [],
  hive: {
    storedAs: { textfile: TEXT_FILE, jsonfile: { ...TEXT_FILE, serde: JSON_SERDE } },
    inputFormats: ['TextInputFormat'],
    serdes: {
      [LAZY_SIMPLE_SERDE]: 'text',
      [`${HIVE}.serde2.MetadataTypedColumnsetSerDe`]: 'text',
      [`${HIVE}.serde2.MultiDelimitSerDe`]: 'multidelimit',
      [`${HIVE}.contrib.serde2.MultiDelimitSerDe`]: 'multidelimit',
      [`${HIVE}.serde2.OpenCSVSerde`]: 'opencsv',
      [`${HIVE}.serde2.RegexSerDe`]: 'regex',
      [`${HIVE}.contrib.serde2.RegexSerDe`]: 'regex',
      [JSON_SERDE]: 'json',
      'org.apache.hive.hcatalog.data.JsonSerDe': 'json',
      [OPENX_SERDE]: 'json',
      [SPARK_CSV_SERDE]: 'sparkcsv',
    },
    traits: {
      opencsv: { columnType: () => STRING, describesColumns: true },
      multidelimit: { describesColumns: true },
      json: { describesColumns: true },
      regex: { onlyPrimitives: true },
      sparkcsv: { onlyPrimitives: true },
    },
    inheritedProperties: /^(serialization|timestamp)\.|\.delim$|^(header|sep|quote|escape|nullValue)$/,
  },
  recognises: () => true,
  specOf: (table) => textSpecOf(text.hive.serdes[table.serde], table),
  outputSpecOf: (table) => ({ ...text.specOf(table), outputCompression: outputCompression(table) }),
  load(spec) {
    const compression = spec.kind !== 'csv' && spec.outputCompression;
    // A reader gets no promise, because a thread must not pause while the reader of the next split is blocked on it.
    if (!compression) return textCode;
    return import('../compression/text').then(({ compressingTextCode }) => compressingTextCode(compression));
  },
};
