import { didYouMean, refuse } from '../../../errors';
import type { Expr } from '../../../expr/expr';
import { columnsIn, fingerprint } from '../../../expr/walk';
import type { AggregateFunction, WindowFunction } from '../../../functions/definition';
import type { Call, FrameBound, NamedWindow, WindowFrame, WindowSpec } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { isComplex } from '../../../types';
import type { Frame, Plan, SortKey, WindowCall } from '../../plan';
import { mapExprs } from '../../tree';
import { refuseRepeats } from '../binder';
import type { Clause, Regroup } from '../clause';
import { applyFunction, bindAggregateArguments, type Resolved } from '../expressions/calls';
import { bindAll, bindExpression } from '../expressions/expression';
import type { Scope } from '../scope';
import { sortKey } from './ordering';

/** The calls that one sort serves. */
interface Pass {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly SortKey[];
  /** How many passes must come before it, because it reads their results. */
  readonly depth: number;
  readonly calls: Map<string, WindowCall>;
}

const WHOLE_PARTITION: Frame = { unit: 'rows', start: -Infinity, end: Infinity };
const UP_TO_PEERS: Frame = { unit: 'range', start: -Infinity, end: 0 };

/** The named windows of one query, and the window functions that its clauses turn out to use. */
export class Windows {
  private readonly passes = new Map<string, Pass>();
  private readonly depths = new Map<number, number>();
  /** While a call's arguments are bound, its window: a `lead` or `lag` among them needs no OVER of its own. */
  private enclosing?: WindowSpec;

  constructor(
    private readonly named: readonly NamedWindow[],
    /** The names from the select list that a window can use. */
    private readonly aliases: () => Scope | undefined,
  ) {
    refuseRepeats(
      named.map((window) => window.name),
      'window',
    );
  }

  bind(node: Call, { name, definition }: Resolved<AggregateFunction | WindowFunction>, clause: Clause): Expr {
    const { binder } = clause;
    const over = node.over ?? (name === 'lead' || name === 'lag' ? this.enclosing : undefined);
    if (!over) refuse(`${name} needs an OVER clause`, node.span, `write ${name}(...) OVER (ORDER BY ...)`);
    if (node.distinct && definition.kind === 'window') refuse(`${name} takes no DISTINCT`, node.span);
    if (node.filter)
      refuse('a window function takes no FILTER', node.span, `write ${name}(if(condition, value, NULL))`);
    const spec = this.complete(over, []);
    const inside = { ...clause, aliases: this.aliases() };
    const partitionBy = bindAll(spec.partitionBy, inside);
    const orderBy = spec.orderBy.map((key) => sortKey(bindExpression(key.expression, inside), key, binder));
    const frame = bindFrame(spec.frame, orderBy);

    const enclosing = this.enclosing;
    this.enclosing = spec;
    const given = bindAggregateArguments(node, name, inside);
    this.enclosing = enclosing;
    const { binding, args } = applyFunction<ReturnType<typeof definition.bind>>(definition, given, node.span, binder);

    const { calls, depth } = this.passFor(partitionBy, orderBy, args);
    const key = [name, node.distinct, frame.unit, frame.start, frame.end, ...args.map(fingerprint)].join(' ');
    const call = calls.get(key) ?? {
      column: binder.ids.create(name, binding.result),
      name,
      args,
      distinct: node.distinct,
      frame,
    };
    calls.set(key, call);
    this.depths.set(call.column.id, depth);
    return call.column;
  }

  finish(input: Plan, regroup: Regroup): Plan {
    let plan = input;
    for (const { partitionBy, orderBy, calls } of [...this.passes.values()].sort((a, b) => a.depth - b.depth)) {
      plan = mapExprs({ kind: 'window', input: plan, partitionBy, orderBy, calls: [...calls.values()] }, regroup);
    }
    return plan;
  }

  private passFor(partitionBy: readonly Expr[], orderBy: readonly SortKey[], args: readonly Expr[]): Pass {
    const read = columnsIn([...partitionBy, ...orderBy.map((key) => key.expr), ...args]);
    const depth = read.reduce((deepest, { id }) => Math.max(deepest, (this.depths.get(id) ?? -1) + 1), 0);
    const order = orderBy.map(({ expr, descending, nullsFirst }) => [fingerprint(expr), descending, nullsFirst]);
    const key = JSON.stringify([depth, partitionBy.map(fingerprint), order]);
    const pass = this.passes.get(key) ?? { partitionBy, orderBy, depth, calls: new Map() };
    this.passes.set(key, pass);
    return pass;
  }

  /** Fills in what a window leaves to the named window that it starts from. */
  private complete(spec: WindowSpec, visited: readonly string[]): WindowSpec {
    if (!spec.base) return spec;
    const name = lower(spec.base);
    if (visited.includes(name)) refuse(`the window ${name} is defined by itself`, spec.base.span);
    const found = this.named.find((window) => lower(window.name) === name);
    if (!found) {
      refuse(
        `no window named ${name}`,
        spec.base.span,
        didYouMean(
          name,
          this.named.map((window) => window.name.text),
        ),
      );
    }
    const base = this.complete(found.spec, [...visited, name]);
    return {
      span: spec.span,
      partitionBy: spec.partitionBy.length > 0 ? spec.partitionBy : base.partitionBy,
      orderBy: spec.orderBy.length > 0 ? spec.orderBy : base.orderBy,
      frame: spec.frame ?? base.frame,
    };
  }
}

function bindFrame(frame: WindowFrame | undefined, orderBy: readonly SortKey[]): Frame {
  if (!frame) return orderBy.length > 0 ? UP_TO_PEERS : WHOLE_PARTITION;
  const { unit, span } = frame;
  const [start, end] = [offsetOf(frame.start), offsetOf(frame.end)];
  if (start === Infinity) refuse('a frame cannot start at UNBOUNDED FOLLOWING', span);
  if (end === -Infinity) refuse('a frame cannot end at UNBOUNDED PRECEDING', span);
  if (start > end) refuse('the frame ends before it starts', span);
  if (unit === 'rows') return { unit, start, end };
  if (orderBy.length === 0) return WHOLE_PARTITION;
  const isDistance = (bound: number): boolean => bound !== 0 && Number.isFinite(bound);
  if ((orderBy.length > 1 || isComplex(orderBy[0].expr.type)) && (isDistance(start) || isDistance(end))) {
    refuse('a RANGE with a distance needs exactly one ORDER BY key, of a primitive type', span, 'count ROWS instead');
  }
  return { unit, start, end };
}

function offsetOf(bound: FrameBound): number {
  if (bound.kind === 'current') return 0;
  const distance = bound.offset === 'unbounded' ? Infinity : bound.offset;
  return bound.kind === 'preceding' ? 0 - distance : distance;
}
