import { STRING } from '../../types';
import type { Value } from '../../types/values';
import type { ScalarBinding, TableBinding } from '../definition';
import { type CallSite, matchParameters, repeated } from '../signature';
import { TEXT } from '../text/parameters';

/**
 * A table function that takes a document and the names of some parts, and gives one row with a column for each.
 * `kernelOf` may give a kernel for a column whose name is a constant.
 */
export function bindTuple(
  site: CallSite,
  extract: (document: string, names: readonly (string | null)[]) => Value[],
  kernelOf: (name: string, index: number) => ScalarBinding['vectorized'],
): TableBinding {
  const parameters = matchParameters(site, [TEXT, TEXT, repeated(TEXT)]);
  const kernels = site.args
    .slice(1)
    .map(({ constant }, index) => (typeof constant === 'string' ? kernelOf(constant, index) : undefined));
  const vectorized: TableBinding['vectorized'] = ([documents], allocator) => {
    const columns = kernels.flatMap((run) => run?.([documents], allocator) ?? []);
    return columns.length === kernels.length ? columns : undefined;
  };
  return {
    parameters,
    vectorized: kernels.includes(undefined) ? undefined : vectorized,
    columns: site.args.slice(1).map((_, index) => ({ name: `c${index}`, type: STRING })),
    rows: (document: string | null, ...names: (string | null)[]): Value[][] => [
      document === null ? names.map(() => null) : extract(document, names),
    ],
  };
}
