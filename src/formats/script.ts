// TRANSFORM talks to its script in Hive's delimited text, through pipes and not files.
import { HiveletError, type Span } from '../errors';
import type { QueryContext } from '../settings';
import type { Field } from '../types';
import { serdeKind } from './declared';
import type { FileReader, FileWriter, ReadRequest, TableDeclaration } from './format';
import { openText } from './scan';
import { lazyTextWriter } from './serde/lazy';
import { lazyTextSpec } from './serde/specs';
import type { LazyTextSpec } from './spec';

export function openScriptOutput(request: Omit<ReadRequest<LazyTextSpec>, 'shared'>): FileReader {
  return openText(request);
}

export function scriptInputWriter(spec: LazyTextSpec, fields: readonly Field[], context: QueryContext): FileWriter {
  return lazyTextWriter(spec, fields, context);
}

export function scriptSpec(
  { serde, properties, fields }: Pick<TableDeclaration, 'serde' | 'properties' | 'fields'>,
  span?: Span,
): LazyTextSpec {
  if (serdeKind(serde) === 'text') return lazyTextSpec(properties, fields);
  throw new HiveletError('unsupported', `a script cannot use the SerDe ${serde}`, { span });
}
