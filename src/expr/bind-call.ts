import { functionsOf } from '../functions/registry';
import type { QueryContext } from '../settings';
import { type DataType, sameType } from '../types';
import type { Expr } from './expr';
import { foldConstants } from './fold';
import { rebind } from './rebind';

/** An implicit cast, unless the expression has that type already. */
export function castTo(expr: Expr, type: DataType): Expr {
  return sameType(expr.type, type) ? expr : { kind: 'cast', type, args: [expr], implicit: true };
}

/** A call of a scalar function that is known to exist, with its arguments checked and cast. */
export function callOf(name: string, args: readonly Expr[], context: QueryContext): Expr {
  const folded = args.map((arg) => foldConstants(arg, context));
  const { parameters, result } = rebind('scalar', { name, args: folded }, context);
  // A function may need an argument to be constant, so it must still look so to whoever binds the call again.
  const cast = (arg: Expr, index: number): Expr =>
    folded[index].kind === 'literal'
      ? foldConstants(castTo(folded[index], parameters[index]), context)
      : castTo(arg, parameters[index]);
  const definition = functionsOf(context).find(name);
  const volatile = definition?.kind === 'scalar' && definition.volatile;
  return { kind: 'call', type: result, name, args: args.map(cast), volatile };
}
