import { STRING } from '../types';
import { Batch } from '../vectors/batch';
import { openCursor, type Result, type ResultRows } from './connection';
import { planJson, planTree } from './plan-text';

/** A result as a table, for a client that knows nothing else and so asked for no encoding. */
export async function asRows(result: Result): Promise<ResultRows> {
  switch (result.kind) {
    case 'rows':
      return result;
    case 'done':
      return { kind: 'rows', fields: [], cursor: await openCursor([].values()), ordered: false };
    case 'text':
      return linesAsRows(result.name, result.cursor);
    case 'plan':
      return linesAsRows('Explain', result.json ? planJson(result.plan) : planTree(result.plan));
    case 'encoded':
      throw new Error('encoded rows cannot be read back');
  }
}

async function linesAsRows(name: string, lines: AsyncIterable<string> | Iterable<string>): Promise<ResultRows> {
  const rows: string[][] = [];
  for await (const line of lines) rows.push([line]);
  const cursor = await openCursor([Batch.fromRows([STRING], rows)].values());
  return { kind: 'rows', fields: [{ name, type: STRING }], cursor, ordered: false };
}
