import { printable } from '../../errors/wording';
import {
  type FlowColumn,
  feedersOf,
  type Linked,
  type TracedStatement,
  type TracedWrite,
} from '../../planner/lineage/flow';
import type { ColumnLineage } from '../../planner/lineage/model';
import type { Palette } from '../palette';
import { type LineageView, titleOf } from './view';

export interface Branch {
  readonly text: string;
  readonly children: readonly Branch[];
}

/** Deeper than this, a tree is all indentation. */
export const MAX_TREE_DEPTH = 200;

/** A tree for each write; or, for a chosen column, one that leads both ways from it. */
export function lineageTree(view: LineageView, palette: Palette): string[] {
  const trees = new Trees(view, palette);
  const roots =
    view.chosen.length > 0
      ? view.chosen.map((column) => trees.around(column))
      : view.writes.map((write) => trees.ofWrite(write));
  return treeLines(roots, palette);
}

export function treeLines(roots: readonly Branch[], palette: Palette): string[] {
  const lines: string[] = [];
  const draw = ({ text, children }: Branch, lead: string, indent: string): void => {
    lines.push(`${lead && palette.dim(lead)}${text}`);
    for (const [i, child] of children.entries()) {
      const isLast = i === children.length - 1;
      draw(child, `${indent}${isLast ? '└─ ' : '├─ '}`, `${indent}${isLast ? '   ' : '│  '}`);
    }
  };
  for (const root of roots) {
    if (lines.length > 0) lines.push('');
    draw(root, '', '');
  }
  return lines;
}

class Trees {
  /** What lies beyond a column is drawn once each way, which also ends the circle of a table that feeds itself. */
  private readonly followedUp = new Set<FlowColumn>();
  private readonly followedDown = new Set<FlowColumn>();
  private depth = 0;

  constructor(
    private readonly view: LineageView,
    private readonly palette: Palette,
  ) {}

  ofWrite(write: TracedWrite): Branch {
    const { bold, cyan, yellow, dim } = this.palette;
    const { kind, partitions } = write.output;
    const partition = [...partitions[0]].map(([name, value]) => (value === null ? name : `${name}=${value}`));
    const notes = [
      kind !== 'table' && kind,
      partition.length > 0 && `partition (${partition.join(', ')})`,
      placeOf(write),
    ];
    const sourced = (head: string, { links }: Linked): Branch => ({
      text: head,
      children: links.map((link) => this.upstream(link)),
    });
    return {
      text: `${bold(printable(titleOf(write.dataset)))}  ${dim(printable(notes.filter(Boolean).join('  ')))}`,
      children: [
        ...[...write.columns.values()].map((how) => sourced(`${cyan(printable(how.name))}${this.formula(how)}`, how)),
        ...write.predicates.map((test) =>
          sourced(`${yellow('where')} ${printable(test.expression)}${this.doubt(test.uncertain)}`, test),
        ),
      ],
    };
  }

  around(column: FlowColumn): Branch {
    const { bold, dim } = this.palette;
    const side = (heading: string, { children }: Branch): Branch => ({
      text: dim(children.length > 0 ? heading : `${heading} nothing in these statements`),
      children,
    });
    const { direction, field = [] } = this.view;
    const note = field.length > 0 ? `  ${dim(printable(`field ${field.join('.')}`))}` : '';
    return {
      text: `${bold(this.label(column))}${note}`,
      children: [
        ...(direction === 'downstream' ? [] : [side('is fed by', this.upstream(column))]),
        ...(direction === 'upstream' ? [] : [side('feeds', this.downstream(column))]),
      ],
    };
  }

  private upstream(column: FlowColumn): Branch {
    return this.follow(column, this.followedUp, feedersOf(column), (feeder) => this.upstream(feeder));
  }

  private downstream(column: FlowColumn): Branch {
    const isNew = !this.followedDown.has(column);
    const { text, children } = this.follow(
      column,
      this.followedDown,
      [...column.feeds].filter(this.view.shows),
      (fed) => this.downstream(fed),
    );
    return {
      text,
      children: isNew ? [...children, ...this.rowsChosenBy(column), ...this.otherUsesOf(column)] : children,
    };
  }

  private follow(
    column: FlowColumn,
    followed: Set<FlowColumn>,
    next: readonly FlowColumn[],
    branch: (next: FlowColumn) => Branch,
  ): Branch {
    const text = this.label(column);
    const cut = (note: string): Branch => ({ text: `${text}  ${this.palette.dim(note)}`, children: [] });
    if (next.length > 0 && followed.has(column)) return cut('(see above)');
    if (next.length > 0 && this.depth === MAX_TREE_DEPTH) return cut('(go on from here with --column)');
    followed.add(column);
    this.depth++;
    const children = next.map(branch);
    this.depth--;
    return { text, children };
  }

  private label(column: FlowColumn): string {
    const formulas = new Set(column.derivations.map((how) => this.formula(how)));
    const guess = formulas.size === 0 && column.maybeSameAs.size > 0 ? `  ${this.palette.dim('may be')}` : '';
    return `${printable(`${titleOf(column.dataset)}.${column.name}`)}${[...formulas].join(';')}${guess}`;
  }

  private rowsChosenBy(column: FlowColumn): Branch[] {
    return this.view.writes.flatMap(({ dataset, predicates }) =>
      predicates
        .filter(({ links }) => links.includes(column))
        .map(({ expression }) => ({
          text: `the rows of ${printable(titleOf(dataset))} ${this.palette.yellow('where')} ${printable(expression)}`,
          children: [],
        })),
    );
  }

  private otherUsesOf(column: FlowColumn): Branch[] {
    return (this.view.otherUses?.get(column) ?? []).map((statement) => {
      const targets = this.view.writes.filter((write) => write.statement === statement);
      const names = [...new Set(targets.map(({ dataset }) => titleOf(dataset)))].join(', ');
      const place = this.palette.dim(printable(placeOf({ statement })));
      return { text: `${names ? `the statement that writes ${printable(names)}` : 'a query'}  ${place}`, children: [] };
    });
  }

  private formula({ expression, dependency, uncertain }: ColumnLineage): string {
    const { green, dim } = this.palette;
    return ` = ${green(printable(expression))}  ${dim(dependency)}${this.doubt(uncertain)}`;
  }

  private doubt(uncertain?: boolean): string {
    return uncertain ? `  ${this.palette.yellow('uncertain')}` : '';
  }
}

export function placeOf({ statement }: { readonly statement: TracedStatement }): string {
  return `${statement.file}:${statement.line}`;
}
