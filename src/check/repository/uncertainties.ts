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

  note({ text }: SurveyedStatement, mentions: readonly Mention[], { error, doubt, isVague }: Attempt): void {
    for (const { table, role } of mentions) {
      if (role === 'create' && isVague) this.vague.add(table);
      if ((role !== 'create' && role !== 'alter') || (!error && doubt === undefined)) continue;
      const words = text.toLowerCase().match(/\w+/g) ?? [];
      this.failedChanges.set(table, new Set([...(this.failedChanges.get(table) ?? []), ...words]));
    }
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
