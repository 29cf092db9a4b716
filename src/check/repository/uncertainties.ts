import type { HiveletError } from '../../errors';
import type { Attempt } from './attempt';
import type { Mention } from './mentions';
import type { SurveyedStatement } from './survey';

/** The tables whose definition is known only in part. An error that the gap may have caused is not the script's. */
export class Uncertainties {
  /** The tables with a column whose type is a guess. */
  private readonly vague = new Set<string>();
  /** For each table, the words of the statements that failed to alter it or to create it anew. */
  private readonly failedChanges = new Map<string, Set<string>>();
  /** For each table, what each job that creates it knows of the names of its columns. */
  private readonly names = new Map<string, Map<object, readonly string[] | undefined>>();

  note({ text }: SurveyedStatement, mentions: readonly Mention[], attempt: Attempt, job: object): void {
    const { error, doubt, isVague, columnNames } = attempt;
    for (const { table, role } of mentions) {
      if (role === 'create') this.names.set(table, (this.names.get(table) ?? new Map()).set(job, columnNames));
      if (role === 'alter') this.names.delete(table);
      if (role === 'create' && isVague) this.vague.add(table);
      if ((role !== 'create' && role !== 'alter') || (!error && doubt === undefined)) continue;
      const words = text.toLowerCase().match(/\w+/g) ?? [];
      this.failedChanges.set(table, new Set([...(this.failedChanges.get(table) ?? []), ...words]));
    }
  }

  /** The columns of a table whose types are unknown: as this job made it, or else as the only job that makes it did. */
  columnNamesOf(table: string, job: object): readonly string[] | undefined {
    const byJob = this.names.get(table);
    return byJob?.size === 1 ? [...byJob.values()][0] : byJob?.get(job);
  }

  hasVagueTypes(mentions: readonly Mention[]): boolean {
    return mentions.some(({ table, role }) => role === 'read' && this.vague.has(table));
  }

  /** Whether the error may only follow from a column that a failed statement was meant to add. */
  explain({ message }: HiveletError, mentions: readonly Mention[]): boolean {
    const column = /^no column named (\w+)/.exec(message)?.[1].toLowerCase();
    return mentions.some(({ table, role }) => {
      const words = this.failedChanges.get(table);
      if (!words || role === 'create') return false;
      return column === undefined ? role === 'write' && /\d+ (column|value)s?\b/.test(message) : words.has(column);
    });
  }
}
