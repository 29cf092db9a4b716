import { counted, printable, sizeText } from '../errors/wording';
import type { PlanDescription } from '../planner/explain';

type Operator = PlanDescription['operators'][number];

/** How to colour the parts of a tree. */
export interface PlanStyle {
  id(text: string): string;
  figures(text: string): string;
  faint(text: string): string;
}

const PLAIN: PlanStyle = { id: String, figures: String, faint: String };

export function planJson(plan: PlanDescription): string[] {
  return JSON.stringify(plan, undefined, 2).split('\n');
}

/**
 * Draws the DAG as a tree for each sink, with an operator's inputs below it. A single input stays in line, so that only
 * joins and unions indent. An operator that feeds several is drawn once, and then referred to.
 */
export function planTree({ mode, rules, operators, s3 }: PlanDescription, style: PlanStyle = PLAIN): string[] {
  const byId = new Map(operators.map((operator) => [operator.id, operator]));
  const drawn = new Set<string>();
  const lines = [style.faint(mode === 'fetch' ? 'Fetch task' : 'Staged plan')];
  if (rules) lines.push(style.faint(`Changed by ${rules.join(', ') || 'no rule'}`));
  if (s3) lines.push(style.figures(`S3: ${counted(s3.requests, 'request')}, ${sizeText(s3.bytes)}`));

  function draw(top: string, lead: string, indent: string): void {
    for (let operator = byId.get(top); operator; operator = byId.get(operator.parents[0]), lead = indent) {
      const { id, parents, details } = operator;
      const head = `${style.faint(lead)}${style.id(id)}`;
      if (drawn.has(id)) {
        lines.push(`${head} ${style.faint('(shared, shown above)')}`);
        return;
      }
      drawn.add(id);
      const [first = '', ...more] = details.map(printable);
      const figures = figuresOf(operator);
      const estimate = operator.estimatedRows === undefined ? '' : `~${counted(operator.estimatedRows, 'row')}`;
      lines.push(
        [head, first, estimate && style.faint(estimate), figures && style.figures(figures)].filter(Boolean).join('  '),
      );
      const margin = `${indent}${parents.length > 0 ? '│' : ' '}${' '.repeat(id.length + 1)}`;
      for (const detail of [...more, ...skippedText(operator)]) lines.push(`${style.faint(margin)}${detail}`);
      if (parents.length < 2) continue;
      for (const parent of parents.slice(0, -1)) draw(parent, `${indent}├─ `, `${indent}│  `);
      draw(parents[parents.length - 1], `${indent}└─ `, `${indent}   `);
      return;
    }
  }

  for (const [index, sink] of operators.filter((operator) => operator.children.length === 0).entries()) {
    if (index > 0) lines.push('');
    draw(sink.id, '', '');
  }
  return lines;
}

function figuresOf(operator: Operator): string {
  return operator.rows === undefined ? '' : `[${[counted(operator.rows, 'row'), ...costsOf(operator)].join(', ')}]`;
}

const SKIPPED_UNITS = { partitions: 'partition', files: 'file', stripes: 'stripe', rowGroups: 'row group' } as const;

function skippedText({ skipped }: Operator): string[] {
  const counts = Object.entries(skipped ?? {}).filter(([, count]) => count > 0);
  const parts = counts.map(([unit, count]) => counted(count, SKIPPED_UNITS[unit as keyof typeof SKIPPED_UNITS]));
  return parts.length === 0 ? [] : [`skipped ${parts.join(', ')}`];
}

/** The time, memory and spill of an operator that has been run. */
export function costsOf({ milliseconds, peakBytes, spilledBytes }: Operator): string[] {
  const figures: string[] = [];
  if (milliseconds !== undefined) figures.push(`${milliseconds.toFixed(1)} ms`);
  if (peakBytes) figures.push(`${sizeText(peakBytes)} of memory`);
  if (spilledBytes) figures.push(`${sizeText(spilledBytes)} spilled`);
  return figures;
}
