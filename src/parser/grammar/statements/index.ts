// The last link of the grammar: it looks at a statement's first words, and hands over to the rule for that statement.
import type { DirectoryTarget, Explain, Insert, InsertBranch, Query, Statement, TableTarget } from '../../ast';
import type { Bare, GrammarRule } from '../base';
import { isQuery } from '../queries';
import { ChangeGrammar } from './changes';

/** Hive's statements that hivelet does not run, by their first words. */
const UNSUPPORTED = [
  'GRANT',
  'REVOKE',
  'LOCK',
  'UNLOCK',
  'EXPORT',
  'IMPORT',
  'REPL',
  'COMPILE',
  'START TRANSACTION',
  'COMMIT',
  'ROLLBACK',
  'ABORT TRANSACTIONS',
  ...['CREATE', 'ALTER', 'DROP'].flatMap((verb) => ['INDEX', 'ROLE'].map((noun) => `${verb} ${noun}`)),
  ...['GRANT', 'ROLE', 'ROLES', 'CURRENT ROLES', 'PRINCIPALS', 'LOCKS', 'COMPACTIONS', 'TRANSACTIONS'].map(
    (noun) => `SHOW ${noun}`,
  ),
  ...['INDEX', 'INDEXES', 'FORMATTED INDEX', 'FORMATTED INDEXES'].map((noun) => `SHOW ${noun}`),
];

/** The whole language. */
export class StatementGrammar extends ChangeGrammar {
  readonly statement: GrammarRule<Statement> = this.node<Statement>('statement', () => {
    for (const words of UNSUPPORTED) this.refuse(words);
    return this.either<Bare<Statement>>(
      !this.RECORDING_PHASE && isQuery(this.input, this.input.indexOf(this.LA(1))),
      () => ({ kind: 'query', query: this.query() }),
      () =>
        this.either(
          ['SELECT', 'INSERT', 'WITH', 'FROM'].some((phrase) => this.offers(phrase)),
          this.insert,
          this.command,
        ),
    );
  });

  private readonly command = this.rule(
    'command',
    (): Bare<Statement> =>
      this.choice<Bare<Statement>>({
        CREATE: this.create,
        ALTER: this.alter,
        DROP: this.drop,
        UPDATE: this.update,
        DELETE: this.deleteRows,
        MERGE: this.merge,
        'LOAD DATA': () => this.load(),
        TRUNCATE: () => this.truncate(),
        MSCK: () => this.repair(),
        SHOW: this.show,
        DESCRIBE: this.describe,
        DESC: this.describe,
        USE: () => ({ kind: 'use', database: this.identifier() }),
        'ANALYZE TABLE': () => this.analyze(),
        SUMMARIZE: () => this.summarize(),
        CACHE: this.cache,
        UNCACHE: () => this.uncache(true),
        REFRESH: () => this.uncache(false),
        'CLEAR CACHE': () => {
          this.note('cache');
          return { kind: 'cache' };
        },
        EXPLAIN: () => this.explain(),
      }),
  );

  private explain(): Bare<Explain> {
    const options = this.repeatWhile(
      () => ['EXTENDED', 'FORMATTED', 'ANALYZE'].some((phrase) => this.offers(phrase)) && !this.at('ANALYZE TABLE'),
      () => this.oneOf({ EXTENDED: 'extended', FORMATTED: 'formatted', ANALYZE: 'analyze' }),
    );
    for (const word of [
      'DEPENDENCY',
      'LOGICAL',
      'AUTHORIZATION',
      'VECTORIZATION',
      'REWRITE',
      'CBO',
      'AST',
      'EXPLAIN',
    ]) {
      this.refuse(word, `EXPLAIN ${word}`);
    }
    return {
      kind: 'explain',
      extended: options.includes('extended'),
      formatted: options.includes('formatted'),
      analyze: options.includes('analyze'),
      statement: this.statement(),
    };
  }

  private readonly insert = this.rule('insert', (): Bare<Insert> => {
    const ctes = this.commonTables();
    const from = this.after('FROM', this.relation);
    const branch = (): InsertBranch => this.insertBranch(from ? this.branchSelect : this.query);
    const branches = [branch(), ...this.repeatWhile(() => from !== undefined && this.offers('INSERT'), branch)];
    return { kind: 'insert', ctes, from, branches };
  });

  private readonly insertBranch = this.node<InsertBranch, [source: GrammarRule<Query>]>(
    'insertBranch',
    (source = this.query) => {
      this.expect('INSERT');
      return { target: this.target(), query: source() };
    },
  );

  private readonly target = this.node<InsertBranch['target']>('target', () =>
    this.choice<Bare<InsertBranch['target']>>({
      'INTO TABLE': () => this.tableTarget(false),
      INTO: () => this.tableTarget(false),
      'OVERWRITE TABLE': () => this.tableTarget(true),
      'OVERWRITE DIRECTORY': () => this.directoryTarget(false),
      'OVERWRITE LOCAL DIRECTORY': () => this.directoryTarget(true),
    }),
  );

  private readonly tableTarget = this.rule(
    'tableTarget',
    (overwrite: boolean): Bare<TableTarget> => ({
      kind: 'table',
      overwrite,
      table: this.qualifiedName(),
      partition: this.optionalPartition(),
      ifNotExists: this.provided(overwrite, () => this.accept('IF NOT EXISTS')) ?? false,
      columns: this.provided(!overwrite && this.at('(') && !this.atSubquery(), this.identifiers),
    }),
  );

  private directoryTarget(local: boolean): Bare<DirectoryTarget> {
    return {
      kind: 'directory',
      local,
      path: this.string(),
      rowFormat: this.optionalRowFormat(),
      storedAs: this.storedAs(),
    };
  }
}
