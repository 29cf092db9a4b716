import { packageVersion } from '../../assets';
import type { TracedStatement } from '../../planner/lineage/flow';
import type { ColumnLineage, Formula, OutputLineage } from '../../planner/lineage/model';

const SPEC = 'https://openlineage.io/spec';
const PRODUCER = `urn:hivelet:${packageVersion()}`;

/** The two events of one statement's run, which the specification asks for: its start and its end. */
export function runEvents(
  { file, line, sql }: TracedStatement,
  outputs: readonly OutputLineage[],
  namespace: string,
): object[] {
  const names = [...new Set(outputs.map((output) => output.name))];
  const run = {
    eventTime: new Date().toISOString(),
    producer: PRODUCER,
    schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent`,
    run: { runId: crypto.randomUUID() },
    job: { namespace, name: `${file}:${line}`, facets: { sql: facet('1-0-0', 'SQLJobFacet', { query: sql }) } },
    inputs: [...new Set(outputs.flatMap((output) => output.inputs))].map((name) => ({ namespace, name })),
    outputs: names.map((name) => {
      const branches = outputs.filter((output) => output.name === name);
      return { namespace, name, facets: { columnLineage: columnLineage(branches, namespace) } };
    }),
  };
  return ['START', 'COMPLETE'].map((eventType) => ({ eventType, ...run }));
}

/** Several branches of an insert may write to one table, which is one dataset. */
function columnLineage(branches: readonly OutputLineage[], namespace: string): object {
  const inputFields = ({ sources, expression }: Formula, type: string, subtype: string): object[] =>
    sources.map(({ table, name }) => ({
      namespace,
      name: table,
      field: name,
      transformations: [{ type, subtype, description: expression }],
    }));
  const direct = (column: ColumnLineage): object[] =>
    inputFields(column, 'DIRECT', column.dependency === 'SIMPLE' ? 'IDENTITY' : 'TRANSFORMATION');
  const fields = new Map<string, { readonly inputFields: object[] }>();
  for (const column of branches.flatMap((branch) => branch.columns)) {
    fields.set(column.name, { inputFields: [...(fields.get(column.name)?.inputFields ?? []), ...direct(column)] });
  }
  const predicates = branches.flatMap((branch) => branch.predicates);
  return facet('1-2-0', 'ColumnLineageDatasetFacet', {
    fields: Object.fromEntries(fields),
    dataset: predicates.flatMap((predicate) => inputFields(predicate, 'INDIRECT', predicate.joins ? 'JOIN' : 'FILTER')),
  });
}

function facet(release: string, name: string, content: object): object {
  return { _producer: PRODUCER, _schemaURL: `${SPEC}/facets/${release}/${name}.json#/$defs/${name}`, ...content };
}
