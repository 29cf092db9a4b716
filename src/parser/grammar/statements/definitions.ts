import type {
  CreateDatabase,
  CreateFunction,
  CreateMacro,
  CreateTable,
  CreateView,
  DropDatabase,
  DropFunction,
  DropTable,
  Identifier,
  LoadData,
  QualifiedName,
  RepairTable,
  Statement,
  TruncateTable,
} from '../../ast';
import type { Bare } from '../base';
import { AlterGrammar } from './alterations';

/** The statements that change the catalog, each from its second word on. */
export abstract class DefinitionGrammar extends AlterGrammar {
  protected readonly create = this.rule(
    'create',
    (): Bare<Statement> =>
      this.choice<Bare<Statement>>(
        {
          DATABASE: this.createDatabase,
          SCHEMA: this.createDatabase,
          VIEW: () => this.createView(false),
          'OR REPLACE VIEW': () => this.createView(true),
          'TEMPORARY VIEW': () => this.temporaryView(false),
          'TEMP VIEW': () => this.temporaryView(false),
          'OR REPLACE TEMPORARY VIEW': () => this.temporaryView(true),
          'OR REPLACE TEMP VIEW': () => this.temporaryView(true),
          'MATERIALIZED VIEW': () => this.materializedView(),
          'TEMPORARY MACRO': () => this.createMacro(),
          'TEMPORARY FUNCTION': () => this.createFunction(true),
          FUNCTION: () => this.createFunction(false),
        },
        () => {
          for (const words of ['GLOBAL', 'OR REPLACE GLOBAL'])
            this.refuse(words, 'a global temporary view', 'leave out GLOBAL');
          const temporary = this.accept('TEMPORARY');
          const external = this.accept('EXTERNAL');
          this.expect('TABLE');
          return this.createTable(temporary, external);
        },
      ),
  );

  private readonly createDatabase = this.rule(
    'createDatabase',
    (): Bare<CreateDatabase> => ({
      kind: 'createDatabase',
      ifNotExists: this.accept('IF NOT EXISTS'),
      name: this.identifier(),
      comment: this.comment(),
      location: this.location(),
      properties: this.after('WITH DBPROPERTIES', this.properties) ?? [],
    }),
  );

  private readonly createView = this.rule('createView', (replace: boolean): Bare<CreateView> => {
    const ifNotExists = this.accept('IF NOT EXISTS');
    this.check(() => !(replace && ifNotExists), 'OR REPLACE and IF NOT EXISTS cannot be combined');
    const view = {
      name: this.qualifiedName(),
      columns: this.when('(', () => this.tuple(() => ({ name: this.identifier(), comment: this.comment() }))) ?? [],
      partitionedOn: [],
      properties: [],
      ...this.inAnyOrder<CreateView>({
        COMMENT: () => ({ comment: this.comment() }),
        'PARTITIONED ON': () => ({ partitionedOn: this.after('PARTITIONED ON', this.identifiers) }),
        TBLPROPERTIES: () => ({ properties: this.tableProperties() }),
      }),
    };
    this.refuse('USING', 'a view with USING', "write AS SELECT * FROM 'path'");
    this.expect('AS');
    const mode = ifNotExists ? 'ifNotExists' : 'create';
    return { kind: 'createView', mode: replace ? 'replace' : mode, ...view, ...this.viewQuery() };
  });

  private viewQuery(): Pick<CreateView, 'query' | 'queryText'> {
    const { value: query, text: queryText } = this.withText(this.query);
    return { query, queryText };
  }

  /** A view of which only the name and the query are written. */
  protected plainView(name: QualifiedName, mode: CreateView['mode']): Bare<CreateView> {
    return { kind: 'createView', mode, name, columns: [], partitionedOn: [], properties: [], ...this.viewQuery() };
  }

  private temporaryView(replace: boolean): Bare<CreateView> {
    this.note('temporaryView');
    return { ...this.createView(replace), temporary: true };
  }

  private materializedView(): Bare<CreateTable> {
    this.note('materializedView');
    const ifNotExists = this.accept('IF NOT EXISTS');
    const name = this.qualifiedName();
    this.maybeOneOf({ 'ENABLE REWRITE': true, 'DISABLE REWRITE': false });
    const partitionNames = (): Identifier[] | undefined => this.after('PARTITIONED ON', this.identifiers);
    const clauses = this.tableClauses({
      COMMENT: () => ({ comment: this.comment() }),
      'PARTITIONED ON': () => ({ partitionNames: this.noting('materializedViewUpkeep', partitionNames) }),
    });
    for (const words of ['CLUSTERED ON', 'DISTRIBUTED ON']) this.refuse(words);
    this.expect('AS');
    const { value: query, text: definition } = this.withText(this.query);
    const table = { name, temporary: false, external: false, ifNotExists, columns: [], constraints: [] };
    return { kind: 'createTable', ...table, ...clauses, query, definition };
  }

  private createMacro(): Bare<CreateMacro> {
    const name = this.identifier();
    const parameters = this.parenthesised(() =>
      this.provided(!this.offers(')'), () => this.list(() => ({ name: this.identifier(), type: this.type() }))),
    );
    return { kind: 'createMacro', name, parameters: parameters ?? [], body: this.expression() };
  }

  private createFunction(temporary: boolean): Bare<CreateFunction> {
    const name = this.qualifiedName();
    this.expect('AS');
    const className = this.string();
    // `USING JAR 'path'` says where Java would find the class, which here comes from a plugin.
    this.after('USING', () => this.list(() => [this.identifier(), this.string()]));
    return { kind: 'createFunction', name, temporary, className };
  }

  protected readonly alter = this.rule(
    'alter',
    (): Bare<Statement> =>
      this.choice<Bare<Statement>>({
        TABLE: this.alterTable,
        VIEW: () => this.alterView(),
        'MATERIALIZED VIEW': () => {
          this.note('materializedViewUpkeep');
          const name = this.qualifiedName();
          const action = this.oneOf({ REBUILD: 'rebuild', 'ENABLE REWRITE': 'rewrite', 'DISABLE REWRITE': 'rewrite' });
          return { kind: 'alterMaterializedView', name, action };
        },
        DATABASE: this.alterDatabase,
        SCHEMA: this.alterDatabase,
      }),
  );

  private alterView(): Bare<Statement> {
    const name = this.qualifiedName();
    return this.either<Bare<Statement>>(
      this.accept('AS') || this.at('SELECT'),
      () => this.plainView(name, 'alter'),
      () => ({ kind: 'alterTable', object: 'view', name, partition: [], action: this.catalogAction() }),
    );
  }

  protected readonly drop = this.rule(
    'drop',
    (): Bare<Statement> =>
      this.choice<Bare<Statement>>({
        TABLE: () => this.dropTable('table'),
        VIEW: () => this.dropTable('view'),
        'MATERIALIZED VIEW': () => this.noting('materializedView', () => this.dropTable('materialized view')),
        DATABASE: () => this.dropDatabase(),
        SCHEMA: () => this.dropDatabase(),
        'TEMPORARY MACRO': () => ({ kind: 'dropMacro', ifExists: this.accept('IF EXISTS'), name: this.identifier() }),
        'TEMPORARY FUNCTION': () => this.dropFunction(true),
        FUNCTION: () => this.dropFunction(false),
      }),
  );

  private dropTable(object: DropTable['object']): Bare<DropTable> {
    const ifExists = this.accept('IF EXISTS');
    const name = this.qualifiedName();
    // There is no trash folder to bypass.
    this.accept('PURGE');
    return { kind: 'dropTable', object, name, ifExists };
  }

  private dropDatabase(): Bare<DropDatabase> {
    return {
      kind: 'dropDatabase',
      ifExists: this.accept('IF EXISTS'),
      name: this.identifier(),
      cascade: this.cascade(),
    };
  }

  private dropFunction(temporary: boolean): Bare<DropFunction> {
    return { kind: 'dropFunction', temporary, ifExists: this.accept('IF EXISTS'), name: this.qualifiedName() };
  }

  protected truncate(): Bare<TruncateTable> {
    this.accept('TABLE');
    const name = this.qualifiedName();
    const partition = this.optionalPartition();
    this.refuse('COLUMNS', 'truncating single columns');
    return { kind: 'truncateTable', name, partition };
  }

  protected repair(): Bare<RepairTable> {
    const repair = this.accept('REPAIR');
    this.expect('TABLE');
    const name = this.qualifiedName();
    this.refuse('PARTITION', 'MSCK on part of a table');
    const mode =
      this.maybeOneOf({ 'ADD PARTITIONS': 'add', 'DROP PARTITIONS': 'drop', 'SYNC PARTITIONS': 'sync' }) ?? 'add';
    return { kind: 'repairTable', name, repair, add: mode !== 'drop', drop: mode !== 'add' };
  }

  protected load(): Bare<LoadData> {
    const local = this.accept('LOCAL');
    this.expect('INPATH');
    const path = this.string();
    const overwrite = this.accept('OVERWRITE');
    this.expect('INTO TABLE');
    return {
      kind: 'loadData',
      path,
      local,
      overwrite,
      table: this.qualifiedName(),
      partition: this.optionalPartition(),
    };
  }
}
