import type { Allocator } from '../../memory';
import { zeroed } from '../../memory/addresses';
import { ByteBuilder } from '../../memory/bytes';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import {
  Float64Vector,
  Int32Vector,
  type Layout,
  layoutOf,
  ObjectVector,
  TextVector,
  type Vector,
} from '../../vectors';
import { StringsBuilder } from '../../vectors/strings';
import type { Expr } from '../expr';
import type { Emitter } from './emit';
import type { Loop } from './loop';

/** Where a compiled loop puts one column of results. A NULL's slot is left as zero. */
class Results {
  readonly nulls: Uint8Array;
  readonly numbers: Int32Array | Float64Array;
  readonly text: ByteBuilder | undefined;
  /** The values of an object column, or the `bigint`s of an exact one. */
  readonly boxed: Value[] = [];

  constructor(
    private readonly type: DataType,
    length: number,
    allocator: Allocator,
  ) {
    const layout = layoutOf(type);
    this.nulls = zeroed(allocator.bytes(length));
    this.numbers =
      layout === 'float64' || layout === 'exact' ? allocator.float64s(length) : allocator.int32s(length + 1);
    zeroed(this.numbers);
    this.text = layout === 'text' ? new ByteBuilder(allocator, 16 * length) : undefined;
  }

  vector(nullCount: number): Vector {
    const { type, numbers, text, boxed } = this;
    const nulls = nullCount > 0 ? this.nulls : null;
    if (numbers instanceof Float64Array) {
      return new Float64Vector(type, numbers, nulls, boxed.length > 0 ? (boxed as bigint[]) : null);
    }
    if (text) return TextVector.packed(type, text.bytes, numbers, nulls, text.view);
    if (layoutOf(type) === 'object') return new ObjectVector(type, boxed, nulls);
    return new Int32Vector(type, numbers.subarray(0, -1), nulls);
  }
}

/** Writes the code that computes `expr` and stores it, and gives the code for the finished vector. */
export function emitStore(expr: Expr, loop: Loop, emitter: Emitter): string {
  if (layoutOf(expr.type) === 'text' && expr.type.kind !== 'binary' && !emitter.isSlice(expr))
    return emitStrings(expr, loop, emitter);
  const results = loop.hoist(
    'results',
    `new ${loop.constant(Results)}(${loop.constant(expr.type)}, length, allocator)`,
  );
  const numbers = loop.hoist('numbers', `${results}.numbers`);
  const nullCount = loop.counter();
  const layout = layoutOf(expr.type);
  loop.block('', () => {
    const operand = layout === 'text' ? emitter.operand(expr) : emitter.scalar(expr);
    const value = 'value' in operand ? operand.value : `${operand.source}, ${operand.start}, ${operand.end}`;
    const append = 'source' in operand ? 'slice' : 'binary';
    const stores: Record<Layout, string> = {
      int32: `${numbers}[i] = ${expr.type.kind === 'boolean' ? `${value} ? 1 : 0` : value};`,
      float64: `${numbers}[i] = ${value};`,
      exact: `if (typeof ${value} === 'number') ${numbers}[i] = ${value};
        else { ${numbers}[i] = NaN; ${results}.boxed[i] = ${value}; }`,
      text: `${results}.text.${append}(${value});`,
      object: `${results}.boxed[i] = ${value};`,
    };
    loop.block(`if (${operand.isNull})`, () => {
      loop.line(`${results}.nulls[i] = 1; ${nullCount}++;`);
      if (layout === 'object') loop.line(`${results}.boxed[i] = null;`);
    });
    loop.block('else', () => loop.line(stores[layout]));
    if (layout === 'text') loop.line(`${numbers}[i + 1] = ${results}.text.length;`);
  });
  return `${results}.vector(${nullCount})`;
}

function emitStrings(expr: Expr, loop: Loop, emitter: Emitter): string {
  const strings = loop.hoist('strings', `new ${loop.constant(StringsBuilder)}(length, allocator)`);
  const nulls = loop.hoist('nulls', 'allocator.bytes(length)');
  const nullCount = loop.counter();
  loop.block('', () => {
    const { isNull, value } = emitter.scalar(expr);
    loop.line(`if (${isNull}) { ${nulls}[i] = 1; ${nullCount}++; ${strings}.add(''); }`);
    loop.line(`else { ${nulls}[i] = 0; ${strings}.add(${value}); }`);
  });
  return `${strings}.vector(${loop.constant(expr.type)}, ${nullCount} > 0 ? ${nulls} : null)`;
}
