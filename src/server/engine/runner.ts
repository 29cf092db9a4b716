import { tmpdir } from 'node:os';
import { deserialize, serialize } from 'node:v8';
import type { TemporaryTables } from '../../catalog';
import { HiveletError } from '../../errors';
import type { Statement } from '../../parser/ast';
import type { Result } from '../../session/connection';
import type { Hook } from '../../session/hooks';
import { Host } from '../../session/host';
import { type ScriptStatement, statementsOf } from '../../session/script';
import { type SavedSession, Session, type SessionOptions } from '../../session/session';
import { asRows } from '../../session/tabular';
import { sweepScratchFiles } from '../../spill/scratch';
import { Paths } from '../../storage/paths';
import { describeColumn } from '../../wire/columns';
import type { Page } from '../../wire/pages';
import type { EngineRequest, EngineSettings, FromEngine, NewSession, Snapshot, Started, Work } from './messages';
import { listMetadata } from './metadata';
import { Pager } from './pager';

/** What a `Snapshot` holds. */
interface Remembered {
  readonly user: string;
  readonly saved: SavedSession;
  readonly temporaryTables: TemporaryTables;
}

/** Running it loads the code that most statements need, so that a client's first one does not wait for that. */
const WARM_UP = 'select 1';

/** An engine process's side of the calls in `messages.ts`. It makes each session anew from its snapshot. */
export class StatementRunner {
  private aborter = new AbortController();
  private result: { readonly pager: Pager; readonly session: Session } | undefined;

  private constructor(
    private readonly host: Host,
    private readonly settings: EngineSettings,
    private readonly tell: (message: FromEngine) => void,
  ) {}

  static async open(settings: EngineSettings, tell: (message: FromEngine) => void): Promise<StatementRunner> {
    await warmUp();
    const send: Hook = (record) => {
      if (record.outputs.length > 0) tell({ kind: 'record', record });
    };
    const host = await Host.open({ ...settings.host, hooks: settings.sendsRecords ? [send] : [] });
    return new StatementRunner(host, settings, tell);
  }

  /** JDBC sends `use:database`, `set:hiveconf:key` and `set:hivevar:name`; other clients send plain keys. */
  async openSession({ user, configuration, temporaryFolderName }: NewSession): Promise<Snapshot> {
    const { 'use:database': database = this.settings.session.database, ...rest } = configuration;
    const clientSettings = Object.entries(rest).map(([key, value]) => [key.replace(/^set:/, ''), value] as const);
    const temporaryTables = { folderName: temporaryFolderName, tables: new Map() };
    const session = this.newSession({ user, database, clientSettings, temporaryTables });
    await session.close();
    return snapshotOf(session, temporaryTables);
  }

  dropTemporaryTables(snapshot: Snapshot): undefined {
    const { temporaryTables }: Remembered = deserialize(snapshot);
    const catalog = this.host.openCatalog(new Paths({ cwd: process.cwd() }), temporaryTables);
    this.host.closeCatalog(catalog);
    catalog.dropTemporaryTables();
  }

  async inspect({ snapshot, text }: EngineRequest<'inspect'>): Promise<boolean> {
    const session = this.newSession(deserialize(snapshot));
    try {
      return givesRows(session.parse(onlyStatement(text)));
    } finally {
      await session.close();
    }
  }

  async start({ snapshot, work }: EngineRequest<'start'>): Promise<Started> {
    this.aborter = new AbortController();
    const remembered: Remembered = deserialize(snapshot);
    const { temporaryTables } = remembered;
    const session = this.newSession(remembered);
    try {
      const result = await this.run(work, session);
      const rows = await asRows(result);
      const pager = new Pager(rows);
      if (rows.fields.length > 0) this.result = { pager, session };
      return {
        columns: rows.fields.map(describeColumn),
        emptyPage: pager.emptyPage(),
        written: result.kind === 'done' ? result.written : undefined,
      };
    } finally {
      // Even a statement that fails may have changed the session: a hook can fail after it.
      const hasTemporaryTables = temporaryTables.tables.size > 0;
      if (work.kind === 'statement')
        this.tell({ kind: 'session', snapshot: snapshotOf(session, temporaryTables), hasTemporaryTables });
      if (!this.result) await session.close();
    }
  }

  async read({ maxRows }: EngineRequest<'read'>): Promise<Page | undefined> {
    if (!this.result) throw new Error('no result is open');
    const page = await this.result.pager.next(maxRows);
    if (!page) await this.closeResult();
    return page;
  }

  async closeResult(): Promise<undefined> {
    const { result } = this;
    this.result = undefined;
    await result?.pager.close();
    await result?.session.close();
  }

  sweep(): undefined {
    sweepScratchFiles(this.settings.host.spillDirectory ?? tmpdir());
  }

  cancel(): void {
    this.aborter.abort();
  }

  private async run(work: Work, session: Session): Promise<Result> {
    if (work.kind === 'metadata') return listMetadata(work.call, session, work.search);
    const statement = onlyStatement(work.text);
    // pandas asks whether its SQL is the name of a table by having it described, and counts on Hive's refusal.
    if (/^\s*desc(ribe)?\s*(\(|(select|with|from)\b)/i.test(statement.text)) {
      throw new HiveletError('syntax', 'DESCRIBE needs the name of a table', {
        hint: 'for a query, write DESCRIBE QUERY',
      });
    }
    const result = await session.execute(statement, {
      signal: this.aborter.signal,
      settings: Object.entries(work.overlay),
      onNotice: (text) => this.tell({ kind: 'notice', text }),
    });
    if (result.kind === 'source' || result.kind === 'quit') throw forClients(result.kind);
    return result;
  }

  private newSession(options: SessionOptions): Session {
    const { session: defaults, restrictions } = this.settings;
    const paths = [...restrictions.paths, this.host.warehouseFolder];
    return new Session(this.host, { ...defaults, ...options, restrictions: { ...restrictions, paths } });
  }
}

/** It has a host of its own, so that no hook hears of it, and no lock on the warehouse can hold it up. */
async function warmUp(): Promise<void> {
  const host = await Host.open({ threads: 1 });
  const result = await new Session(host).execute(onlyStatement(WARM_UP));
  if (result.kind === 'rows') {
    const pager = new Pager(result);
    await pager.next(1);
    await pager.close();
  }
  await host.close();
}

function snapshotOf(session: Session, temporaryTables: TemporaryTables): Snapshot {
  return serialize({ user: session.user, saved: session.save(), temporaryTables } satisfies Remembered);
}

function onlyStatement(text: string): ScriptStatement {
  const [statement, ...more] = statementsOf({ name: '<statement>', text });
  if (!statement || more.length > 0) throw new HiveletError('syntax', 'a call must hold exactly one statement');
  return statement;
}

function givesRows(statement: Statement): boolean {
  const { kind } = statement;
  if (kind === 'source' || kind === 'quit') throw forClients(kind);
  if (statement.kind === 'resource') return statement.action === 'list';
  return /^(query|explain|show|describe|dfs|shell|repairTable)/.test(kind);
}

function forClients(command: string): HiveletError {
  return new HiveletError('unsupported', `${command.toUpperCase()} is a command of the client, not of the server`);
}
