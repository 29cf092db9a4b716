import type { AlterAction, AlterDatabase, Identifier, NewPartition, PartitionCondition, Statement } from '../../ast';
import type { Bare } from '../base';
import { TableGrammar } from './tables';

const UPKEEP: AlterAction = { kind: 'upkeep' };

/** ALTER DATABASE, TABLE and VIEW. */
export abstract class AlterGrammar extends TableGrammar {
  protected readonly alterDatabase = this.rule('alterDatabase', (): Bare<AlterDatabase> => {
    const name = this.identifier();
    this.expect('SET');
    const action = this.choice<AlterDatabase['action']>({
      DBPROPERTIES: () => ({ kind: 'setProperties', properties: this.properties() }),
      LOCATION: () => ({ kind: 'setLocation', location: this.string() }),
      OWNER: () => this.owner(),
    });
    return { kind: 'alterDatabase', name, action };
  });

  private owner(): AlterDatabase['action'] {
    this.oneOf({ USER: true, ROLE: true, GROUP: true });
    return { kind: 'setOwner', owner: this.identifier() };
  }

  protected readonly alterTable = this.rule('alterTable', (): Bare<Statement> => {
    const name = this.qualifiedName();
    const partition = this.provided(this.at('PARTITION ('), this.partitionSpec) ?? [];
    for (const words of ['ARCHIVE', 'UNARCHIVE', 'SET SKEWED LOCATION']) this.refuse(words, `ALTER TABLE ${words}`);
    const altered = (action: AlterAction, spec = partition): Bare<Statement> => ({
      kind: 'alterTable',
      object: 'table',
      name,
      partition: spec,
      action,
    });
    return this.either(
      partition.length > 0,
      () => altered(this.partitionAction()),
      () =>
        this.choice<Bare<Statement>>(
          {
            'RECOVER PARTITIONS': () => ({ kind: 'repairTable', name, repair: true, add: true, drop: false }),
            TOUCH: () => altered(UPKEEP, this.optionalPartition()),
          },
          () => altered(this.tableAction()),
        ),
    );
  });

  private partitionAction(): AlterAction {
    return this.choice(
      { 'RENAME TO': () => ({ kind: 'renamePartition', to: this.partitionSpec() }) },
      this.storageAction,
    );
  }

  private readonly tableAction = this.rule(
    'tableAction',
    (): AlterAction =>
      this.choice<AlterAction>(
        {
          'DROP CONSTRAINT': () => ({ kind: 'dropConstraint', name: this.identifier() }),
          'PARTITION COLUMN': () => ({
            kind: 'changePartitionColumn',
            column: this.parenthesised(this.columnDefinition),
          }),
          EXCHANGE: () => {
            const partition = this.partitionSpec();
            this.expect('WITH TABLE');
            return { kind: 'exchangePartition', partition, source: this.qualifiedName() };
          },
          'SET OWNER': () => this.owner(),
          'SKEWED BY': () => ({ kind: 'setSkew', skew: this.skew() }),
          'NOT SKEWED': () => ({ kind: 'setSkew' }),
          'NOT STORED AS DIRECTORIES': () => UPKEEP,
        },
        () =>
          this.either(
            this.offers('ADD CONSTRAINT'),
            () => this.addConstraint(),
            () => this.either(this.atCatalogAction(), this.catalogAction, this.storageAction),
          ),
      ),
  );

  private addConstraint(): AlterAction {
    this.expect('ADD');
    return { kind: 'addConstraint', constraint: this.constraint() };
  }

  private atCatalogAction(): boolean {
    return ['RENAME', 'SET TBLPROPERTIES', 'UNSET', 'ADD PARTITION', 'ADD IF', 'DROP'].some((phrase) =>
      this.offers(phrase),
    );
  }

  /** What applies to tables and views alike. */
  protected readonly catalogAction = this.rule(
    'catalogAction',
    (): AlterAction =>
      this.choice<AlterAction>({
        'RENAME TO': () => ({ kind: 'rename', to: this.qualifiedName() }),
        'SET TBLPROPERTIES': () => ({ kind: 'setProperties', properties: this.properties() }),
        'UNSET TBLPROPERTIES': () => ({
          kind: 'unsetProperties',
          ifExists: this.accept('IF EXISTS'),
          keys: this.tuple(this.string),
        }),
        ADD: () => {
          const ifNotExists = this.accept('IF NOT EXISTS');
          const partition = (): NewPartition => ({ spec: this.partitionSpec(), location: this.location() });
          return {
            kind: 'addPartitions',
            ifNotExists,
            partitions: [partition(), ...this.repeat('PARTITION', partition)],
          };
        },
        DROP: () => {
          const ifExists = this.accept('IF EXISTS');
          const partitions = this.list(() => {
            this.expect('PARTITION');
            return this.tuple(this.partitionCondition);
          });
          this.accept('PURGE');
          return { kind: 'dropPartitions', ifExists, partitions };
        },
      }),
  );

  private readonly partitionCondition = this.node<PartitionCondition>('partitionCondition', () => ({
    column: this.identifier(),
    operator: this.oneOf({ '=': '=', '==': '=', '<>': '<>', '!=': '<>', '<': '<', '<=': '<=', '>': '>', '>=': '>=' }),
    value: this.constant(),
  }));

  /** What applies to a table or to one of its partitions. */
  private readonly storageAction = this.rule(
    'storageAction',
    (): AlterAction =>
      this.choice<AlterAction>({
        'ADD COLUMNS': () => ({ kind: 'addColumns', columns: this.columnDefinitions(), cascade: this.cascade() }),
        'REPLACE COLUMNS': () => ({
          kind: 'replaceColumns',
          columns: this.columnDefinitions(),
          cascade: this.cascade(),
        }),
        CHANGE: () => this.changeColumn(),
        'SET SERDE': () => ({ kind: 'setSerde', className: this.string(), properties: this.serdeProperties() }),
        'SET SERDEPROPERTIES': () => ({ kind: 'setSerdeProperties', properties: this.properties() }),
        'SET FILEFORMAT': () => ({ kind: 'setFileFormat', storedAs: this.fileFormat() }),
        'SET LOCATION': () => ({ kind: 'setLocation', location: this.string() }),
        'CLUSTERED BY': () => ({ kind: 'setBucketing', bucketing: this.bucketing() }),
        'NOT CLUSTERED': () => ({ kind: 'setBucketing' }),
        'NOT SORTED': () => ({ kind: 'notSorted' }),
        INTO: () => ({ kind: 'setBucketCount', count: this.bucketCount() }),
        CONCATENATE: () => UPKEEP,
        COMPACT: () => {
          this.string();
          this.accept('AND WAIT');
          this.after('WITH OVERWRITE TBLPROPERTIES', this.properties);
          return UPKEEP;
        },
        'UPDATE STATISTICS': () => {
          this.after('FOR', () => this.columnName());
          this.expect('SET');
          this.properties();
          return UPKEEP;
        },
      }),
  );

  private columnName(): Identifier {
    this.accept('COLUMN');
    return this.identifier();
  }

  private changeColumn(): AlterAction {
    const name = this.columnName();
    const column = this.columnDefinition();
    const first = this.accept('FIRST');
    const after = this.provided(!first, () => this.after('AFTER', this.identifier));
    return { kind: 'changeColumn', name, column, first, after, cascade: this.cascade() };
  }

  protected cascade(): boolean {
    return this.maybeOneOf({ CASCADE: true, RESTRICT: false }) ?? false;
  }
}
