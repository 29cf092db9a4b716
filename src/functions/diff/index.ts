// The functions that the query of `hivelet diff` calls. The space in each name keeps it apart from any user's function.
import { DOUBLE } from '../../types';
import type { Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type CallSite, scalar } from '../signature';
import { losslessConversion } from './conversion';
import { positionOf } from './nearness';

export const diffFunctions: readonly ScalarFunction[] = [
  scalar('diff value', {
    usage: 'diff value(value, NULL of the other type, NULL of the type that holds both)',
    bind(site: CallSite): ScalarBinding {
      const [own, other, result] = site.types;
      return { parameters: site.types, result, acceptsNulls: true, call: losslessConversion(own, other, result) };
    },
  }),
  scalar('diff position', {
    usage: 'diff position(relative tolerance, absolute tolerance, value, ...)',
    bind(site: CallSite): ScalarBinding {
      const tolerance = { relative: site.constant(0) as number, absolute: site.constant(1) as number };
      const position = positionOf(site.types.slice(2), tolerance);
      return {
        parameters: site.types,
        result: DOUBLE,
        acceptsNulls: true,
        call: (_relative: number, _absolute: number, ...values: Value[]) => position(values),
      };
    },
  }),
];
