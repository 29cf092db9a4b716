import { hiveRowHasher } from '../casts/hive-hash';
import type { QueryContext } from '../settings';
import { INT, STRING, typeName } from '../types';
import type { Value } from '../types/values';
import type { ScalarBinding, ScalarFunction } from './definition';
import { hashKernel } from './hash-kernel';
import { type CallSite, type Signature, scalar, sigWith } from './signature';

function fact(read: (context: QueryContext) => string): Signature[] {
  return [sigWith([], ({ context }) => ({ result: STRING, call: () => read(context) }))];
}

/** What a query can ask about its session, and about how a value is held. */
export const introspectionFunctions: readonly ScalarFunction[] = [
  scalar('current_database', {
    usage: 'current_database()',
    doc: 'The database that USE last chose.',
    examples: [['current_database()', 'default']],
    signatures: fact(({ database }) => database),
  }),
  scalar('current_user', {
    aliases: ['logged_in_user'],
    usage: 'current_user()',
    doc: "The name of the session's user.",
    examples: [['current_user() is not null', 'true']],
    signatures: fact(({ user }) => user),
  }),
  scalar('version', {
    usage: 'version()',
    doc: 'The version of Hive whose answers hivelet gives, followed by the word hivelet.',
    examples: [['version()', '2.3.9 hivelet']],
    signatures: fact(() => '2.3.9 hivelet'),
  }),
  scalar('typeof', {
    dialect: 'spark',
    replaceable: false,
    usage: 'typeof(a)',
    doc: "The name of the argument's type.",
    examples: [['typeof(1 / 2)', 'double']],
    bind(site: CallSite): ScalarBinding {
      site.arity(1);
      const name = typeName(site.types[0]);
      return { parameters: site.types, result: STRING, acceptsNulls: true, call: () => name };
    },
  }),
  scalar('hash', {
    usage: 'hash(a, ...)',
    doc: "Hive's hash code of the arguments, by which it also chooses a row's bucket.",
    examples: [["hash('abc')", '96354']],
    bind({ types }: CallSite): ScalarBinding {
      const hash = hiveRowHasher(types);
      return {
        parameters: types,
        result: INT,
        acceptsNulls: true,
        call: (...values: Value[]) => hash(values),
        vectorized: hashKernel(types),
      };
    },
  }),
];
