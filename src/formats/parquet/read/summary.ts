import { readingFile } from '../../columnar/errors';
import { findField } from '../../columnar/matching';
import type { FileSummary } from '../../format';
import type { Footer } from '../metadata/footer';
import type { SchemaNode } from '../metadata/schema';
import { clockOf } from './clock';
import { typeOf } from './columns';
import { columnStatistics } from './statistics';

export function summaryOf(file: string, footer: Footer): FileSummary {
  const clock = clockOf(footer);
  return readingFile(file, 'Parquet', () => ({
    fields: footer.columns.map((node) => ({ name: node.name, type: typeOf(node, clock) })),
    holdsOnlyNulls: (column) => readingFile(file, 'Parquet', () => holdsOnlyNulls(footer, footer.columns[column])),
    statisticsOf(name) {
      const node = findField(footer.columns, name);
      return node?.kind === 'leaf'
        ? readingFile(file, 'Parquet', () => columnStatistics(footer, node, clock))
        : undefined;
    },
    rows: footer.rowCount,
    counts: { 'row groups': footer.rowGroups.length },
  }));
}

/** A writer that infers types, and sees only NULLs, picks some simple type that says nothing about other files. */
export function holdsOnlyNulls({ rowGroups }: Footer, node: SchemaNode): boolean {
  return (
    node.kind === 'leaf' &&
    rowGroups.every(({ chunks, rowCount }) => chunks[node.chunk]().metadata?.statistics?.().nullCount === rowCount)
  );
}
