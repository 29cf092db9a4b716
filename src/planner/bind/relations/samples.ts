import type { Bucketing } from '../../../catalog';
import { refuse } from '../../../errors';
import { compare, literal } from '../../../expr/expr';
import type { Expression, Sample } from '../../../parser/ast';
import { INT } from '../../../types';
import type { Scan } from '../../plan';
import type { Binder, BoundRelation } from '../binder';
import { bindAll, call } from '../expressions/expression';
import { filter } from '../nodes';

const MAX_INT = 2 ** 31 - 1;

export function sampled(
  { plan, scope }: BoundRelation & { readonly plan: Scan },
  sample: Sample | undefined,
  bucketing: Bucketing | undefined,
  binder: Binder,
): BoundRelation {
  if (!sample) return { plan, scope };
  const { span } = sample;
  if (sample.kind !== 'bucket') {
    const { kind, amount } = sample;
    if (kind === 'percent' && amount > 100) refuse('a sample is at most 100 PERCENT', span);
    return { plan: { ...plan, sample: { kind, amount } }, scope };
  }
  const { bucket, outOf, on } = sample;
  if (bucket < 1 || bucket > outOf || outOf > MAX_INT) refuse(`there is no bucket ${bucket} out of ${outOf}`, span);
  const keys: readonly Expression[] | undefined =
    on.length > 0
      ? on
      : bucketing?.columns.map((text) => ({ kind: 'column', name: { text, quoted: false, span }, span }));
  if (!keys) refuse(`${plan.table} has no buckets to sample`, span, 'add ON and a column, or ON rand()');
  const clause = { binder, name: 'TABLESAMPLE', input: scope };
  const hash = call('hash', bindAll(keys, clause), span, clause);
  const positive = call('&', [hash, literal(MAX_INT, INT)], span, clause);
  const place = call('%', [positive, literal(outOf, INT)], span, clause);
  return { plan: filter(plan, [compare('=', place, literal(bucket - 1, INT))]), scope };
}
