// Two rows are near if their doubles agree within a tolerance, and all else in them is equal. Nearness is not
// transitive, so rows cannot be grouped by it, and rounding would part two close values that lie either side of a
// boundary. Each row gets a position on a line instead. Near rows are always within `reachOf` of each other, and others
// seldom are, so after a sort by position a row's partner is among its neighbours.
import { hiveHasher } from '../../casts/hive-hash';
import { type DataType, isFloating, structOf } from '../../types';
import { comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';

/** Two doubles agree if they differ by at most `absolute`, or by at most `relative` times the larger. */
export interface Tolerance {
  /** Below 1. */
  readonly relative: number;
  readonly absolute: number;
}

export type NearnessTest = (a: Value, b: Value) => boolean;

/** Whether the type has a part that passes the test. A map's keys do not count, as they must match exactly. */
export function hasPart(type: DataType, test: (part: DataType) => boolean): boolean {
  if (type.kind === 'array') return hasPart(type.element, test);
  if (type.kind === 'map') return hasPart(type.value, test);
  return type.kind === 'struct' ? type.fields.some((field) => hasPart(field.type, test)) : test(type);
}

/** NULL is near NULL, and NaN is near NaN. */
export function nearnessTest(type: DataType, tolerance: Tolerance): NearnessTest {
  const areNear = presentNearnessTest(type, tolerance) as NearnessTest;
  return (a, b) => (a === null || b === null ? a === b : areNear(a, b));
}

function presentNearnessTest(type: DataType, tolerance: Tolerance): (a: never, b: never) => boolean {
  if (isFloating(type)) {
    const { relative, absolute } = tolerance;
    return (a: number, b: number) =>
      Number.isFinite(a) && Number.isFinite(b)
        ? Math.abs(a - b) <= Math.max(absolute, relative * Math.max(Math.abs(a), Math.abs(b)))
        : Object.is(a, b);
  }
  if (type.kind === 'array') {
    const areNear = nearnessTest(type.element, tolerance);
    return (a: Value[], b: Value[]) => a.length === b.length && a.every((element, i) => areNear(element, b[i]));
  }
  if (type.kind === 'struct') {
    const fields = type.fields.map((field) => nearnessTest(field.type, tolerance));
    return (a: Value[], b: Value[]) => fields.every((areNear, i) => areNear(a[i], b[i]));
  }
  if (type.kind === 'map') {
    const [compareKeys, areNear] = [comparatorFor(type.key), nearnessTest(type.value, tolerance)];
    const sorted = (map: Map<Value, Value>): [Value, Value][] => [...map].sort(([x], [y]) => compareKeys(x, y));
    return (a: Map<Value, Value>, b: Map<Value, Value>) => {
      if (a.size !== b.size) return false;
      const others = sorted(b);
      return sorted(a).every(([key, value], i) => compareKeys(key, others[i][0]) === 0 && areNear(value, others[i][1]));
    };
  }
  const compare = comparatorFor(type);
  return (a: Value, b: Value) => compare(a, b) === 0;
}

/** With finer tolerances, positions would be so large that their own rounding errors passed the reach. */
const FINEST: Tolerance = { relative: 1e-10, absolute: 1e-300 };

/** How far apart the positions of near rows may be. Half of it is room for rounding errors. */
export const reachOf = ({ relative }: Tolerance): number => 2 / (1 - relative);

/** Scatters the places of a row, so that two which swap their values do not keep the row's position. */
function scramble(place: number, step: number): number {
  const mixed = Math.imul(place ^ step ^ 0x5bd1e995, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) + step;
}

/**
 * A row's position is a weighted mean of its doubles, each measured in tolerances from zero. If no double moves by more
 * than one tolerance, nor does the mean. The other values add a hash, which is the same for near rows.
 */
export function positionOf(types: readonly DataType[], tolerance: Tolerance): (row: Value[]) => number {
  const relative = Math.max(tolerance.relative, FINEST.relative);
  const absolute = Math.max(tolerance.absolute, FINEST.absolute);
  // Up to here the absolute tolerance is the larger one, and the scale is linear. Beyond, it is logarithmic.
  const knee = absolute / relative;
  const inTolerances = (size: number): number =>
    size <= knee ? size / absolute : (1 + Math.log(size) - Math.log(knee)) / relative;
  let [sum, weights, hash] = [0, 0, 0];

  type Visit = (value: Value, place: number) => void;
  const visitor = (type: DataType): Visit => {
    const visit = presentVisitor(type) as Visit;
    return (value, place) => (value === null ? undefined : visit(value, place));
  };
  const presentVisitor = (type: DataType): ((value: never, place: number) => void) => {
    if (isFloating(type)) {
      return (value: number, place) => {
        if (!Number.isFinite(value)) return;
        const weight = 1 + (place >>> 0) / 2 ** 32;
        sum += weight * Math.sign(value) * inTolerances(Math.abs(value));
        weights += weight;
      };
    }
    if (type.kind === 'array' || type.kind === 'struct') {
      const parts = type.kind === 'array' ? [visitor(type.element)] : type.fields.map((field) => visitor(field.type));
      return (values: Value[], place) => {
        for (let i = 0; i < values.length; i++) parts[i % parts.length](values[i], scramble(place, i));
      };
    }
    if (type.kind === 'map') {
      // The two zeros are one key, but have different hashes.
      const hashKey = hasPart(type.key, isFloating) ? (): number => 0 : hiveHasher(type.key);
      const visit = visitor(type.value);
      return (map: Map<Value, Value>, place) => {
        for (const [key, value] of map) visit(value, scramble(place, hashKey(key)));
      };
    }
    const hashValue = hiveHasher(type);
    return (value: Value, place) => {
      hash = (hash + scramble(place, hashValue(value))) | 0;
    };
  };

  const visitRow = visitor(structOf(types.map((type) => ({ name: '', type }))));
  return (row) => {
    [sum, weights, hash] = [0, 0, 0];
    visitRow(row, 0);
    return (weights === 0 ? 0 : sum / weights) + hash * 100;
  };
}
