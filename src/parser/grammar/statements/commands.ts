import type { Analyze, Cache, Describe, Identifier, Query, QueryStatement, Show, Statement } from '../../ast';
import type { Bare } from '../base';
import { BINARY_OPERATORS } from '../operators';
import { selectAll } from '../queries';
import { DefinitionGrammar } from './definitions';

/** The statements that read the catalog, each from its second word on. */
export abstract class CommandGrammar extends DefinitionGrammar {
  protected readonly show = this.rule(
    'show',
    (): Bare<Show> =>
      this.choice<Bare<Show>>({
        TABLES: () => ({ kind: 'showTables', database: this.inDatabase(), pattern: this.pattern() }),
        VIEWS: () => ({ kind: 'showViews', database: this.inDatabase(), pattern: this.pattern() }),
        'MATERIALIZED VIEWS': () => {
          this.note('materializedViewUpkeep');
          return { kind: 'showMaterializedViews', database: this.inDatabase(), pattern: this.pattern() };
        },
        DATABASES: () => ({ kind: 'showDatabases', pattern: this.pattern() }),
        SCHEMAS: () => ({ kind: 'showDatabases', pattern: this.pattern() }),
        FUNCTIONS: () => ({ kind: 'showFunctions', pattern: this.pattern() }),
        PARTITIONS: () => ({
          kind: 'showPartitions',
          table: this.qualifiedName(),
          partition: this.optionalPartition(),
        }),
        COLUMNS: () => this.showColumns(),
        'CREATE TABLE': () => ({ kind: 'showCreateTable', table: this.qualifiedName() }),
        'CREATE DATABASE': () => ({ kind: 'showCreateDatabase', name: this.identifier() }),
        'CREATE SCHEMA': () => ({ kind: 'showCreateDatabase', name: this.identifier() }),
        TBLPROPERTIES: () => ({
          kind: 'showProperties',
          table: this.qualifiedName(),
          key: this.when('(', () => this.parenthesised(this.string)),
        }),
        'TABLE EXTENDED': () => {
          const database = this.inDatabase();
          this.expect('LIKE');
          return {
            kind: 'showTableExtended',
            database,
            pattern: this.stringOrName(),
            partition: this.optionalPartition(),
          };
        },
        CONF: () => ({ kind: 'showConf', key: this.string() }),
      }),
  );

  private inDatabase(): Identifier | undefined {
    return this.choice<Identifier | undefined>({ FROM: this.identifier, IN: this.identifier }, () => undefined);
  }

  private readonly stringOrName = this.rule('stringOrName', (): string =>
    this.OR({ ERR_MSG: 'string', DEF: [{ ALT: this.string }, { ALT: () => this.identifier().text }] }),
  );

  private readonly pattern = this.rule('pattern', (): string | undefined =>
    this.choice({ LIKE: this.stringOrName }, () => this.OPTION(this.stringOrName)),
  );

  private showColumns(): Bare<Show> {
    this.oneOf({ FROM: true, IN: true });
    const table = this.qualifiedName();
    const database = this.provided(!table.database, () => this.inDatabase());
    const pattern = this.provided(this.accept('LIKE') || this.at('string'), this.string);
    return { kind: 'showColumns', table: database ? { ...table, database } : table, pattern };
  }

  protected readonly describe = this.rule('describe', (): Bare<Describe> => {
    const database = (): Bare<Describe> => ({
      kind: 'describeDatabase',
      extended: this.accept('EXTENDED'),
      name: this.identifier(),
    });
    // A table may be named `query`, but none of these words can follow a table's name.
    const startsQuery = (distance: number): boolean =>
      ['SELECT', 'WITH', 'FROM', '('].some((word) => this.at(word, distance));
    const query = this.provided(startsQuery(1) || (this.at('QUERY') && startsQuery(2)), (): Bare<Describe> => {
      this.accept('QUERY');
      return { kind: 'describeQuery', query: this.noting('describeQuery', this.query) };
    });
    if (query && !this.RECORDING_PHASE) return query;
    return this.choice<Bare<Describe>>(
      {
        DATABASE: database,
        SCHEMA: database,
        FUNCTION: () => ({ kind: 'describeFunction', extended: this.accept('EXTENDED'), name: this.functionName() }),
      },
      () => {
        if (this.at('name', 2)) this.refuse('PRETTY', 'DESCRIBE PRETTY', 'leave out PRETTY');
        this.noting('describeQuery', () => this.accept('TABLE'));
        const detail = this.maybeOneOf({ EXTENDED: 'extended', FORMATTED: 'formatted' }) ?? 'plain';
        return this.either<Bare<Describe>>(
          this.offers('string'),
          () => ({ kind: 'describeFile', path: this.noting('describeFile', this.string) }),
          () => ({
            kind: 'describeTable',
            detail,
            table: this.qualifiedName(),
            partition: this.optionalPartition(),
            column: this.provided(this.at('name'), () => this.dottedPath()) ?? [],
          }),
        );
      },
    );
  });

  /** Hive describes operators as functions too. */
  private functionName(): string {
    const { tokenType } = this.LA(1);
    if (BINARY_OPERATORS.has(tokenType.name) || this.at('~') || this.at('!')) return this.token(tokenType).image;
    return this.either(this.at('string'), this.string, () =>
      this.dottedPath()
        .map(({ text }) => text)
        .join('.'),
    );
  }

  /** Takes a query, or whatever a FROM can name. */
  protected summarize(): Bare<QueryStatement> {
    this.note('summarize');
    const everything = (): Query => {
      const start = this.start();
      const from = this.relation();
      return selectAll(from, this.spanFrom(start));
    };
    const isQuery = ['SELECT', 'WITH', 'FROM', 'VALUES ('].some((phrase) => this.at(phrase));
    return { kind: 'query', query: this.either(isQuery, this.query, everything), summarize: true };
  }

  /** With a query, it makes a temporary view. */
  protected readonly cache = this.rule('cache', (): Bare<Statement> => {
    this.note('cache');
    this.accept('LAZY');
    this.expect('TABLE');
    const name = this.qualifiedName();
    this.providerOptions();
    const view = this.provided(this.accept('AS') || this.at('SELECT'), () => this.plainView(name, 'create'));
    return view ? { ...view, temporary: true } : { kind: 'cache', table: name };
  });

  protected uncache(mayBeMissing: boolean): Bare<Cache> {
    this.note('cache');
    this.accept('TABLE');
    const ifExists = this.provided(mayBeMissing, () => this.accept('IF EXISTS'));
    const table = this.qualifiedName();
    return { kind: 'cache', table: ifExists ? undefined : table };
  }

  protected analyze(): Bare<Analyze> {
    const table = this.qualifiedName();
    const partition = this.optionalPartition();
    this.expect('COMPUTE STATISTICS');
    const columns = this.after(
      'FOR COLUMNS',
      () => this.provided(this.at('name'), () => this.list(this.identifier)) ?? [],
    );
    const scans = !this.maybeOneOf({ NOSCAN: true, PARTIALSCAN: true });
    return { kind: 'analyze', table, partition, forColumns: columns !== undefined, columns: columns ?? [], scans };
  }
}
