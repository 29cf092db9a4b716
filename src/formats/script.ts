// TRANSFORM talks to its script in Hive's delimited text, through pipes and not files.
import { HiveletError, type Span } from '../errors';
import { serdeKind } from './declared';
import type { TableDeclaration } from './format';
import { lazyTextSpec } from './serde/specs';
import type { LazyTextSpec } from './spec';

export { openText as openScriptOutput } from './scan';
export { lazyTextWriter as scriptInputWriter } from './serde/lazy';

export function scriptSpec(
  { serde, properties, fields }: Pick<TableDeclaration, 'serde' | 'properties' | 'fields'>,
  span?: Span,
): LazyTextSpec {
  if (serdeKind(serde) === 'text') return lazyTextSpec(properties, fields);
  throw new HiveletError('unsupported', `a script cannot use the SerDe ${serde}`, { span });
}
