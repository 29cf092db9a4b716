// Casts as operations: the plain definition from `../../casts`, and kernels for the common ones.
import { castFunction } from '../../casts';
import { completed, converterFor } from '../../formats/scan/conversion';
import { timeCastKernel } from '../../functions/datetime/casts';
import { wholeKernel } from '../../functions/math/kernels';
import { copy } from '../../memory/addresses';
import { type DataType, isInteger, isText } from '../../types';
import { asDecimal } from '../../types/coercion';
import { bitsOf } from '../../types/exact';
import type { Value } from '../../types/values';
import { type FixedVector, TextVector } from '../../vectors';
import { DecimalSteps, MAX_EXACT_POWER } from '../../vectors/decimal-steps';
import { resized } from '../../vectors/kernels';
import { printNumbers } from '../../vectors/text-results';
import type { Cast } from '../expr';
import { respellTimes } from './iso-times';
import type { EvaluationEnvironment } from './node';
import type { ScalarOperation } from './operation';

type Convert = (value: never) => Value;

export function castOperation(cast: Cast, environment: EvaluationEnvironment): ScalarOperation {
  if (cast.respellsTimes) return respellTimes;
  const {
    type,
    args: [{ type: from }],
  } = cast;
  const convert = castFunction(from, type);
  if (!convert) throw new Error(`the plan casts ${from.kind} to ${type.kind}`);
  const call = cast.watched === undefined ? convert : noticing(convert, cast, environment);
  return { result: type, call, vectorized: kernelOf(from, type, call) };
}

function kernelOf(from: DataType, type: DataType, call: Convert): ScalarOperation['vectorized'] {
  if (from.kind === 'date' || from.kind === 'timestamp') return timeCastKernel(from.kind, type, call);
  if (from.kind === 'double') return doubleKernel(type, call);
  return isText(from) ? textKernel(type, call) : numberKernel(from, type, call);
}

/** A cast of a bare file's text tells the user of the first value that does not convert. */
function noticing(convert: Convert, { watched, type }: Cast, environment: EvaluationEnvironment): Convert {
  return (text) => {
    const value = convert(text);
    if (value === null && text !== '') {
      const message = (): string =>
        `column ${watched} is used as ${type.kind}, so text such as '${text}' counts as NULL`;
      environment.notice(`text in ${watched}`, 0, message);
    }
    return value;
  };
}

function textKernel(type: DataType, call: Convert): ScalarOperation['vectorized'] {
  if (type.kind === 'string' || type.kind === 'binary') {
    return ([text]) => {
      const { bytes, starts, ends, nulls, view } = text as TextVector;
      return new TextVector(type, bytes, starts, ends, nulls, view);
    };
  }
  // A cast has its own idea of which words are true.
  const convert = type.kind !== 'boolean' && converterFor({ type });
  if (!convert) return undefined;
  return ([vector], allocator) => {
    const text = vector as TextVector;
    const nulls = text.nulls && copy<Uint8Array>(text.nulls, allocator.bytes(text.length));
    return completed(convert(text.bytes, text, allocator), nulls, (row) => call(text.get(row) as never), allocator);
  };
}

function doubleKernel(type: DataType, call: Convert): ScalarOperation['vectorized'] {
  if (isInteger(type)) return wholeKernel('down', type, call);
  if (type.kind !== 'decimal' || type.scale > MAX_EXACT_POWER) return undefined;
  return (args, allocator) => {
    const steps = new DecimalSteps(args, allocator);
    return steps.settle(steps.fit(steps.fromDoubles(args[0] as FixedVector, 'half-up', type.scale), type), call);
  };
}

function numberKernel(from: DataType, type: DataType, call: Convert): ScalarOperation['vectorized'] {
  const keepsBits = isInteger(from) && isInteger(type) && bitsOf(type) >= Math.min(32, bitsOf(from));
  if (keepsBits || (from.kind === 'float' && type.kind === 'double')) {
    return ([vector], allocator) => resized(vector as FixedVector, type, allocator);
  }
  if (!isInteger(from) && from.kind !== 'decimal') return undefined;
  if (type.kind === 'string') return ([vector], allocator) => printNumbers(vector as FixedVector, true, allocator);
  const { scale } = asDecimal(from);
  if (type.kind !== 'decimal' && (type.kind !== 'double' || scale > MAX_EXACT_POWER)) return undefined;
  return (args, allocator) => {
    const steps = new DecimalSteps(args, allocator);
    const vector = args[0] as FixedVector;
    const converted =
      type.kind === 'decimal'
        ? steps.fit(steps.shift(vector, type.scale - scale), type)
        : steps.toDoubles(vector, scale);
    return steps.settle(converted, call);
  };
}
