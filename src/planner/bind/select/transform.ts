import { HiveletError } from '../../../errors';
import { callOf } from '../../../expr/bind-call';
import type { Expr } from '../../../expr/expr';
import type { Transform } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { isComplex, STRING } from '../../../types';
import type { Plan } from '../../plan';
import { scriptFormat } from '../../storage';
import { type Binder, type BoundQuery, located, refuseRepeats } from '../binder';

const KEY_AND_VALUE = [
  { name: 'key', type: STRING },
  { name: 'value', type: STRING },
];

export function script(
  transform: Transform,
  input: Plan,
  given: readonly Expr[],
  { ids, context }: Binder,
): BoundQuery {
  const { command, span } = transform;
  for (const className of [transform.recordWriter, transform.recordReader]) {
    if (className && !/\.TextRecord(Reader|Writer)$/.test(className)) {
      throw new HiveletError('unsupported', `scripts read and write lines of text, so ${className} is not supported`, {
        span,
      });
    }
  }
  refuseRepeats(transform.columns?.map((column) => column.name) ?? [], 'column');
  const fields = transform.columns?.map(({ name, type = STRING }) => ({ name: lower(name), type })) ?? KEY_AND_VALUE;
  const columns = fields.map(({ name, type }) => ids.create(name, type));
  // Without a ROW FORMAT, Hive sends collections as JSON.
  const args = given.map((arg) =>
    isComplex(arg.type) && !transform.inputFormat ? callOf('shell_text', [arg], context) : arg,
  );
  const written = args.map(({ type }, i) => ({ name: `_c${i}`, type }));
  const inputFormat = located(span, () => scriptFormat(transform.inputFormat, written));
  const format = located(span, () => scriptFormat(transform.outputFormat, fields));
  // Without AS, `value` is all that follows the first tab.
  const rest: [string, string][] = transform.columns ? [] : [['serialization.last.column.takes.rest', 'true']];
  const outputFormat = { ...format, properties: new Map([...format.properties, ...rest]) };
  return { plan: { kind: 'script', input, command, args, columns, inputFormat, outputFormat }, columns };
}
