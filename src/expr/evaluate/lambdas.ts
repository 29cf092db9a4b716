// A lambda is evaluated like any other expression, a column at a time. Its batch has a row for each item of the
// collections: the parameters are columns, and each column that the body reads is repeated for the items of its row.
import { HiveletError } from '../../errors';
import type { Allocator } from '../../memory';
import { Arena } from '../../memory';
import { INT } from '../../types';
import type { Value } from '../../types/values';
import { type FixedVector, Int32Vector, type ListVector, SpanVector, type Vector } from '../../vectors';
import { Batch, type BatchColumn } from '../../vectors/batch';
import { vectorOf } from '../../vectors/builder';
import type { Column, Expr, Iteration, Lambda, LambdaParameter } from '../expr';
import { columnsIn, mapArgs } from '../walk';
import { type ColumnScope, type Evaluation, type Operand, toFlatVector } from './node';

/** Runs a lambda once for each of `rows`, which are rows of the batch and may repeat. */
type Invocation = (batch: Batch, rows: Int32Array, args: readonly BatchColumn[], allocator: Allocator) => Vector;

/** The ids of real columns are never negative. */
const columnFor = ({ level, name, type }: LambdaParameter): Column => ({ kind: 'column', id: -1 - level, name, type });

/** Turns the parameters into columns, except where an inner lambda has its own of the same level. */
function withColumns(expr: Expr, levels: readonly number[]): Expr {
  if (expr.kind === 'parameter') return levels.includes(expr.level) ? columnFor(expr) : expr;
  const free =
    expr.kind === 'lambda' ? levels.filter((level) => expr.parameters.every((own) => own.level !== level)) : levels;
  return mapArgs(expr, (arg) => withColumns(arg, free));
}

function invocationOf(lambda: Lambda, scope: ColumnScope): Invocation {
  const { parameters, args } = lambda;
  const { positions } = scope.narrowedTo(lambda);
  const body = withColumns(
    args[0],
    parameters.map(({ level }) => level),
  );
  const compute = scope.over([...parameters.map(columnFor), ...columnsIn([lambda])]).projection([body]);
  return (batch, rows, given, allocator) => {
    if (rows.length === 0) return vectorOf(body.type, [], allocator);
    const captured = batch.pick(positions).take(rows, allocator).columns;
    return compute(new Batch(rows.length, [...given.slice(0, parameters.length), ...captured]), allocator).vector(0);
  };
}

export function iterationNode(expr: Iteration, scope: ColumnScope): Evaluation {
  if (expr.name === 'aggregate') return aggregateNode(expr, scope);
  const [collection, lambda] = expr.args;
  const source = scope.node(collection);
  const invoke = invocationOf(lambda as Lambda, scope);
  return (batch, allocator) => {
    const spans = toFlatVector(source(batch, allocator), collection.type, batch.length, allocator) as SpanVector;
    const offsets = spans.packOffsets(allocator.int32s(batch.length + 1).fill(0));
    const children = spans.packedChildren(allocator);
    const { rows, places } = spans.items(allocator);
    for (let item = 0; item < rows.length; item++) places[item] -= spans.starts[rows[item]];
    const results = invoke(batch, rows, [...children, new Int32Vector(INT, places)], allocator);
    return combine(expr, SpanVector.packed(collection.type, children, offsets, spans.nulls), results, allocator);
  };
}

/** Makes a value for each row, from the lambda's result for each item. */
function combine({ name, type }: Iteration, spans: SpanVector, results: Vector, allocator: Allocator): Operand {
  const { children, starts, ends, nulls } = spans;
  switch (name) {
    case 'transform':
      return SpanVector.of(type, [results], starts, ends, nulls);
    case 'transform_values':
      return SpanVector.of(type, [children[0], results], starts, ends, nulls);
    case 'transform_keys':
      checkKeys(spans, results);
      return SpanVector.of(type, [results, children[1]], starts, ends, nulls);
    case 'exists':
    case 'forall':
      return (row) => (nulls?.[row] ? null : decide(name === 'exists', results, starts[row], ends[row]));
    default:
      return itemsWhere(spans, results as FixedVector, allocator);
  }
}

/** As OR and AND do: one decisive result settles it, and otherwise a NULL makes it NULL. */
function decide(decisive: boolean, results: Vector, start: number, end: number): Value {
  let outcome: Value = !decisive;
  for (let item = start; item < end; item++) {
    const result = results.get(item);
    if (result === decisive) return decisive;
    if (result === null) outcome = null;
  }
  return outcome;
}

function itemsWhere(spans: SpanVector, conditions: FixedVector, allocator: Allocator): Vector {
  const { type, children, starts, ends, nulls, length } = spans;
  const [kept, offsets] = [allocator.int32s(conditions.length), allocator.int32s(length + 1).fill(0)];
  let count = 0;
  for (let row = 0; row < length; row++) {
    for (let item = starts[row]; item < ends[row]; item++) if (conditions.get(item)) kept[count++] = item;
    offsets[row + 1] = count;
  }
  return SpanVector.packed(
    type,
    children.map((child) => child.gather(kept.subarray(0, count), allocator)),
    offsets,
    nulls,
  );
}

function checkKeys({ starts, ends, length }: SpanVector, keys: Vector): void {
  for (let row = 0; row < length; row++) {
    const seen = new Set<string>();
    for (let item = starts[row]; item < ends[row]; item++) {
      const key = keys.get(item);
      if (key === null) throw new HiveletError('data', 'transform_keys cannot make a NULL key');
      if (seen.has(String(key))) throw new HiveletError('data', 'transform_keys made the same key twice');
      seen.add(String(key));
    }
  }
}

/** All rows take their first step together, then those with a second item take that, and so on. */
function aggregateNode(
  { type, args: [collection, initial, merge, finish] }: Iteration,
  scope: ColumnScope,
): Evaluation {
  const [source, start] = [scope.node(collection), scope.node(initial)];
  const step = invocationOf(merge as Lambda, scope);
  const conclude = finish && invocationOf(finish as Lambda, scope);
  return (batch, allocator) => {
    const lists = toFlatVector(source(batch, allocator), collection.type, batch.length, allocator) as ListVector;
    const first = toFlatVector(start(batch, allocator), initial.type, batch.length, allocator);
    const states = Array.from(
      { length: batch.length },
      (_, row): Value => (lists.nulls?.[row] ? null : first.get(row)),
    );
    const scratch = new Arena(allocator);
    const advance = (invoke: Invocation, rows: readonly number[], items: readonly Vector[]): void => {
      const before = vectorOf(
        initial.type,
        rows.map((row) => states[row]),
        scratch,
      );
      const after = invoke(batch, int32sOf(rows, scratch), [before, ...items], scratch);
      for (const [i, row] of rows.entries()) states[row] = after.get(i);
      scratch.reset();
    };
    const present = [...states.keys()].filter((row) => !lists.nulls?.[row]);
    for (let index = 0, rows = present; ; index++) {
      rows = rows.filter((row) => lists.starts[row] + index < lists.ends[row]);
      if (rows.length === 0) break;
      const places = int32sOf(
        rows.map((row) => lists.starts[row] + index),
        scratch,
      );
      advance(step, rows, [lists.elements.gather(places, scratch)]);
    }
    if (conclude) advance(conclude, present, []);
    return vectorOf(type, states, allocator);
  };
}

function int32sOf(numbers: readonly number[], allocator: Allocator): Int32Array {
  const array = allocator.int32s(numbers.length);
  array.set(numbers);
  return array;
}
