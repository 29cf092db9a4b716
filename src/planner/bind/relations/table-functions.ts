import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import type { Call, Identifier, LateralView } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import type { Generate } from '../../plan';
import { type Binder, type BoundRelation, refuseRepeats } from '../binder';
import type { Clause } from '../clause';
import { applyFunction, resolveFunction } from '../expressions/calls';
import { bindArguments } from '../expressions/names';
import { Scope } from '../scope';

export function bindLateralView(
  view: LateralView,
  { plan: input, scope }: BoundRelation,
  binder: Binder,
  outer?: Clause,
): BoundRelation {
  const call = bindTableFunction(view.call, view.columns, { binder, name: 'a LATERAL VIEW', input: scope, outer });
  return {
    plan: { kind: 'generate', input, ...call, outer: view.outer },
    scope: new Scope([...scope.entries, ...Scope.of(call.columns, { table: lower(view.alias) }).entries]),
  };
}

/** Without `aliases`, the function names its own columns. */
export function bindTableFunction(
  node: Call,
  aliases: readonly Identifier[],
  clause: Clause,
): Pick<Generate, 'name' | 'args' | 'columns'> {
  const { binder } = clause;
  const written = node.name.name.text;
  const { name, definition } = resolveFunction(node.name, binder);
  if (definition.kind !== 'table') {
    refuse(`${written} is not a table function`, node.span, 'explode() makes rows of an array or a map');
  }
  if (node.over || node.distinct) refuse(`${written} takes no ${node.over ? 'OVER' : 'DISTINCT'}`, node.span);
  const { binding, args } = applyFunction(definition, bindArguments(node.args, clause), node.span, binder);
  if (aliases.length > 0 && aliases.length !== binding.columns.length) {
    const message = `${written} makes ${counted(binding.columns.length, 'column')} here, but AS names ${aliases.length}`;
    refuse(message, aliases[0].span);
  }
  refuseRepeats(aliases, 'column');
  const columns = binding.columns.map(({ name, type }, i) =>
    binder.ids.create(aliases[i] ? lower(aliases[i]) : name, type),
  );
  return { name, args, columns };
}
