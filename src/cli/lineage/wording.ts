// A plan holds stand-ins for Java functions and for unset values, all of which come down to NULL. Its sources are right,
// but its expressions would mislead, so those are taken from the statement's text.
import type { Formula, OutputLineage } from '../../planner/lineage/model';

const sourcesOf = ({ sources }: Formula): string =>
  JSON.stringify(sources.map(({ table, name }) => `${table}.${name}`).sort());

export function wordedAsWritten(bound: OutputLineage, sketched: OutputLineage): OutputLineage {
  const reworded = <F extends Formula>(formula: F, written?: Formula): F =>
    written && /\bnull\b/.test(formula.expression) ? { ...formula, expression: written.expression } : formula;
  const unpaired = [...sketched.predicates];
  const partnerOf = (predicate: Formula): Formula | undefined => {
    const index = unpaired.findIndex((other) => sourcesOf(other) === sourcesOf(predicate));
    return index < 0 ? undefined : unpaired.splice(index, 1)[0];
  };
  const namesakeOf = (name: string): Formula | undefined => sketched.columns.find((column) => column.name === name);
  return {
    ...bound,
    columns: bound.columns.map((column) => reworded(column, namesakeOf(column.name))),
    predicates: bound.predicates.map((predicate) => reworded(predicate, partnerOf(predicate))),
  };
}
