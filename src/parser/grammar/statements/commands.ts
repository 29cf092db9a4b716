import type { Analyze, Describe, Identifier, Show } from '../../ast';
import type { Bare } from '../base';
import { BINARY_OPERATORS } from '../operators';
import { DefinitionGrammar } from './definitions';

/** The statements that read the catalog, each from its second word on. */
export abstract class CommandGrammar extends DefinitionGrammar {
  protected readonly show = this.rule(
    'show',
    (): Bare<Show> =>
      this.choice<Bare<Show>>({
        TABLES: () => ({ kind: 'showTables', database: this.inDatabase(), pattern: this.pattern() }),
        VIEWS: () => ({ kind: 'showViews', database: this.inDatabase(), pattern: this.pattern() }),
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
    return this.choice<Bare<Describe>>(
      {
        DATABASE: database,
        SCHEMA: database,
        FUNCTION: () => ({ kind: 'describeFunction', extended: this.accept('EXTENDED'), name: this.functionName() }),
      },
      () => {
        if (this.at('name', 2)) this.refuse('PRETTY', 'DESCRIBE PRETTY', 'leave out PRETTY');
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

  private dottedPath(): Identifier[] {
    const step = (): Identifier => {
      this.expect('.');
      return this.anyWord();
    };
    return [this.anyWord(), ...this.repeat('.', step)];
  }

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

  protected analyze(): Bare<Analyze> {
    const table = this.qualifiedName();
    const partition = this.optionalPartition();
    this.expect('COMPUTE STATISTICS');
    const columns = this.after('FOR COLUMNS', () => this.provided(this.at('name'), () => this.list(this.identifier)));
    this.maybeOneOf({ NOSCAN: true, PARTIALSCAN: true });
    return { kind: 'analyze', table, partition, columns: columns ?? [] };
  }
}
