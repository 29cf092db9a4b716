import { STRING } from '../../types';
import type { Value } from '../../types/values';
import type { TableBinding } from '../definition';
import { type CallSite, matchParameters, repeated } from '../signature';
import { TEXT } from '../text/parameters';

/** A table function that takes a document and the names of some parts, and gives one row with a column for each. */
export function bindTuple(
  site: CallSite,
  extract: (document: string, names: readonly (string | null)[]) => Value[],
): TableBinding {
  return {
    parameters: matchParameters(site, [TEXT, TEXT, repeated(TEXT)]),
    columns: site.args.slice(1).map((_, index) => ({ name: `c${index}`, type: STRING })),
    rows: (document: string | null, ...names: (string | null)[]): Value[][] => [
      document === null ? names.map(() => null) : extract(document, names),
    ],
  };
}
