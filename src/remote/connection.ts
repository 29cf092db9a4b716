// With `--connect`, statements run on a HiveServer2. This folder gives that server the same `Connection` interface as a
// local session has, so the command line treats both alike. `./client` makes the protocol's calls.
import { cancellation, HiveletError } from '../errors';
import { parseStatement } from '../parser';
import type { Statement } from '../parser/ast';
import type { Connection, Directive, Result, RunOptions } from '../session/connection';
import { watchResult } from '../session/connection';
import { locate, type ScriptStatement } from '../session/script';
import { runShellCommand, textResult } from '../session/shell';
import { Variables } from '../session/variables';
import { setting } from '../settings';
import { Paths } from '../storage/paths';
import type { Field } from '../types';
import type { Batch } from '../vectors/batch';
import { Client } from './client';
import type { Credentials } from './transport';
import type { Endpoint } from './url';

const QUOTED_OR_COMMENT = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|--[^\n]*|\/\*.*?\*\//gs;

/** The statements that mean something on this side too. All else may be in a dialect that only the server knows. */
const OURS = /^\s*(?:!|(?:set|reset|source|quit|exit|use)\b)/i;

/** Runs statements on a server. Variables, SOURCE and `!command` stay on this machine, as they do in beeline. */
export class RemoteConnection implements Connection {
  private readonly paths = new Paths({ cwd: process.cwd() });

  private constructor(
    private readonly client: Client,
    private readonly variables: Variables,
    public database: string,
  ) {}

  static async open(endpoint: Endpoint, credentials: Credentials): Promise<RemoteConnection> {
    const { settings, variables, database = 'default' } = endpoint;
    const local = new Variables({
      settings,
      variables,
      user: credentials.user,
      cwd: process.cwd(),
      environment: process.env,
      isRemote: true,
    });
    const configuration = Object.fromEntries([
      ['use:database', database],
      ...settings.map(([key, value]) => [`set:hiveconf:${key}`, value]),
      ...variables.map(([name, value]) => [`set:hivevar:${name}`, value]),
    ]);
    return new RemoteConnection(await Client.connect(endpoint, credentials, configuration), local, database);
  }

  async execute(written: ScriptStatement, { signal, onNotice }: RunOptions = {}): Promise<Result | Directive> {
    const place = (error: unknown): unknown => locate(error, written);
    try {
      if (signal?.aborted) throw cancellation();
      const { text } = this.variables.substitute(written.text);
      const ours = recognise(text);
      const { variables, paths } = this;
      const notice = (message: string): void => onNotice?.(message);
      const context = {
        variables,
        catalog: { paths, dry: false },
        script: written.script,
        mayRunPrograms: true,
        signal,
        notice,
      };
      switch (ours?.kind) {
        case 'source':
        case 'quit':
        case 'shell': {
          const result = await runShellCommand(ours, context);
          return result.kind === 'text' ? await watchResult(result, place) : result;
        }
        case 'set':
        case 'reset':
          // Spark answers with the setting, where Hive says nothing.
          await this.linesOf(text, signal);
          return await runShellCommand(ours, context);
        case 'showSettings':
          return await textResult('set', (await this.linesOf(text, signal)).values());
        default: {
          const result = await this.run(text, signal);
          if (ours?.kind === 'use') this.database = ours.database.text.toLowerCase();
          return await watchResult(result, place);
        }
      }
    } catch (error) {
      throw place(error);
    }
  }

  async vocabulary(): Promise<string[]> {
    const names = new Set<string>();
    const sources = [
      ['GetSchemas', undefined, [0]],
      ['GetColumns', this.database, [2, 3]],
      ['GetFunctions', undefined, [2]],
    ] as const;
    for (const [call, schema, columns] of sources) {
      for await (const page of (await this.client.list(call, schema)).pages) {
        for (const row of rowsOf(page.pick(columns))) for (const name of row) names.add(name);
      }
    }
    return [...names];
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async run(text: string, signal?: AbortSignal): Promise<Result> {
    const outline = text.replace(QUOTED_OR_COMMENT, (part) => (/^[-/]/.test(part) ? ' ' : part[0].repeat(2)));
    if (/\b(?:from|join)\s+stdin\b(?!\s*\.)/i.test(outline)) {
      throw new HiveletError('unsupported', 'stdin is on this machine, and cannot be read with --connect', {
        hint: 'if the server has a table of that name, write `stdin`',
      });
    }
    const { fields, pages: cursor } = await this.client.execute(withoutEscapes(text), signal);
    if (fields.length === 0) return { kind: 'done' };
    const hiveHeader = setting(this.variables, 'hive.cli.print.header') ? fields.map(({ name }) => name) : undefined;
    return { kind: 'rows', fields: withoutTableNames(fields), cursor, hiveHeader, ordered: false };
  }

  private async linesOf(text: string, signal?: AbortSignal): Promise<string[]> {
    const lines: string[] = [];
    for await (const page of (await this.client.execute(withoutEscapes(text), signal)).pages) {
      for (const row of rowsOf(page)) lines.push(row.join('='));
    }
    return lines;
  }
}

function recognise(text: string): Statement | undefined {
  try {
    return OURS.test(text) ? parseStatement(text) : undefined;
  } catch (error) {
    if (error instanceof HiveletError) return undefined;
    throw error;
  }
}

function rowsOf(page: Batch): string[][] {
  return Array.from({ length: page.length }, (_, row) => page.row(row).map(String));
}

/** In a script, `\;` is a semicolon that does not end the statement. */
function withoutEscapes(text: string): string {
  return text.replace(/\\./gs, (pair) => (pair === '\\;' ? ';' : pair));
}

/** HiveServer2 calls the columns of a `*` `table.column`. */
function withoutTableNames(fields: readonly Field[]): Field[] {
  return fields.map((field) => ({ ...field, name: field.name.replace(/^[a-z_]\w*\.(?=\w+$)/i, '') }));
}
