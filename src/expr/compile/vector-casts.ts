import { completed, converterFor } from '../../formats/scan/conversion';
import type { ScalarBinding } from '../../functions/definition';
import { rowByRow } from '../../functions/kernels';
import type { Allocator } from '../../memory';
import { copy, inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type DataType, isInteger, isText } from '../../types';
import { asDecimal } from '../../types/coercion';
import { Float64Vector, Int32Vector, TextVector, type Vector } from '../../vectors';
import type { Cast } from '../expr';
import { converterOf, isRelabelling } from '../semantics';
import { type CompileEnvironment, noticingConverter } from './environment';

/** Up to here a power of ten is an exact double. */
const MAX_EXACT_POWER = 22;

const isExact = (type: DataType): boolean => isInteger(type) || type.kind === 'decimal';

/** Whole-column code for the commonest casts: those from text, and those that only widen a number. */
export function vectorCast(cast: Cast, environment: CompileEnvironment): ScalarBinding['vectorized'] {
  if (isRelabelling(cast)) {
    return ([text]) => {
      const { bytes, starts, ends, nulls, view } = text as TextVector;
      return new TextVector(cast.type, bytes, starts, ends, nulls, view);
    };
  }
  return isText(cast.args[0].type) ? parsing(cast, environment) : widening(cast);
}

function parsing(cast: Cast, environment: CompileEnvironment): ScalarBinding['vectorized'] {
  // A cast has its own idea of which words are true.
  const convert = cast.type.kind !== 'boolean' && converterFor({ type: cast.type });
  if (!convert) return undefined;
  const parse = noticingConverter(cast, environment);
  return ([vector], allocator) => {
    const text = vector as TextVector;
    const nulls = text.nulls && copy<Uint8Array>(text.nulls, allocator.bytes(text.length));
    return completed(convert(text.bytes, text, allocator), nulls, (row) => parse(text.get(row) as never), allocator);
  };
}

function widening(cast: Cast): ScalarBinding['vectorized'] {
  const { type } = cast;
  const widen = isExact(cast.args[0].type) && widenerOf(cast.args[0].type, type);
  if (!widen) return undefined;
  const binding = { parameters: [cast.args[0].type], result: type, call: converterOf(cast) };
  return ([vector], allocator) => {
    const out = allocator.float64s(vector.length);
    const isWide = vector instanceof Float64Vector && vector.wide;
    return !isWide && widen(inputAddress(floatsOf(vector, allocator)), out)
      ? new Float64Vector(type, out, vector.nulls)
      : rowByRow(binding, [vector], allocator);
  };
}

/** What it makes says whether all the results are exact. */
function widenerOf(from: DataType, target: DataType): ((values: number, out: Float64Array) => boolean) | undefined {
  const { precision, scale } = asDecimal(from);
  if (target.kind === 'double' && scale <= MAX_EXACT_POWER) {
    return (values, out) => {
      kernel.divideFloats(values, Number(`1e${scale}`), out.length, outputAddress(out));
      return true;
    };
  }
  if (target.kind !== 'decimal' && !(target.kind === 'bigint' && isInteger(from))) return undefined;
  const wider = asDecimal(target);
  if (wider.scale < scale || wider.precision - wider.scale < precision - scale) return undefined;
  return (values, out) =>
    kernel.scaleIntegers(values, Number(`1e${wider.scale - scale}`), out.length, outputAddress(out));
}

function floatsOf(vector: Vector, allocator: Allocator): Float64Array {
  if (!(vector instanceof Int32Vector)) return (vector as Float64Vector).values;
  const floats = allocator.float64s(vector.length);
  kernel.intsToFloats(inputAddress(vector.values), vector.length, outputAddress(floats));
  return floats;
}
