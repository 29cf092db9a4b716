import type {
  Bucketing,
  ColumnDefinition,
  CreateTable,
  Expression,
  Identifier,
  KeyConstraint,
  PartitionSpec,
  PartitionValue,
  Properties,
  Skew,
  StoredAs,
} from '../../ast';
import { numberLiteral } from '../../text/literals';
import { NumberToken } from '../../text/tokens';
import type { Bare } from '../base';
import { QueryGrammar } from '../queries';

/** A number is its value, not its spelling: in Hive `month=01` names the partition `1`, even of a STRING column. */
const plainDigits = (text: string): string => text.replace(/^0+(?=\d)|\.0*$|(?<=\.\d*[1-9])0+$/g, '');

/** CREATE TABLE, and the clauses that other statements share with it. */
export abstract class TableGrammar extends QueryGrammar {
  protected readonly comment = (): string | undefined => this.after('COMMENT', this.string);
  protected readonly location = (): string | undefined => this.after('LOCATION', this.string);
  protected readonly tableProperties = (): Properties => this.after('TBLPROPERTIES', this.properties) ?? [];

  /** A constant, as the text that names a partition's folder. */
  protected readonly constant = this.rule('constant', (): string =>
    this.OR({
      ERR_MSG: 'a constant',
      DEF: [
        { ALT: () => (this.accept('-') ? '-' : '') + plainDigits(numberLiteral(this.token(NumberToken)).text) },
        { ALT: this.string },
        {
          ALT: () =>
            this.choice({ DATE: this.string, TIMESTAMP: this.string, TRUE: () => 'true', FALSE: () => 'false' }),
        },
      ],
    }),
  );

  private readonly partitionValue = this.node<PartitionValue>('partitionValue', () => ({
    column: this.identifier(),
    value: this.choice<string | undefined>({ '=': this.constant, '==': this.constant }, () => undefined),
  }));

  protected readonly partitionSpec = this.rule('partitionSpec', (): PartitionSpec => {
    this.expect('PARTITION');
    return this.tuple(this.partitionValue);
  });

  protected readonly optionalPartition = (): PartitionSpec => this.when('PARTITION', this.partitionSpec) ?? [];

  protected readonly fileFormat = this.node<StoredAs>('fileFormat', () =>
    this.choice<Bare<StoredAs>>(
      {
        INPUTFORMAT: () => {
          const inputFormat = this.string();
          this.expect('OUTPUTFORMAT');
          return { kind: 'classes', inputFormat, outputFormat: this.string(), serde: this.after('SERDE', this.string) };
        },
      },
      () => ({ kind: 'named', name: this.identifier().text.toLowerCase() }),
    ),
  );

  protected storedAs(): StoredAs | undefined {
    this.refuse('STORED BY', 'a storage handler (STORED BY)');
    return this.after('STORED AS', this.fileFormat);
  }

  protected createTable(temporary: boolean, external: boolean): Bare<CreateTable> {
    const ifNotExists = this.accept('IF NOT EXISTS');
    const name = this.qualifiedName();
    const like = this.after('LIKE', this.qualifiedName);
    const columns: ColumnDefinition[] = [];
    const constraints: KeyConstraint[] = [];
    const element = (): number =>
      this.either(
        this.atConstraint(),
        () => constraints.push(this.constraint()),
        () => columns.push(this.columnDefinition(constraints)),
      );
    this.provided(!like, () => this.when('(', () => this.tuple(element)));
    const layout = this.provided(!like, () => ({
      comment: this.comment(),
      partitionedBy: this.after('PARTITIONED BY', this.columnDefinitions) ?? [],
      bucketing: this.after('CLUSTERED BY', this.bucketing),
      skew: this.after('SKEWED BY', this.skew),
    }));
    return {
      kind: 'createTable',
      name,
      temporary,
      external,
      ifNotExists,
      like,
      columns,
      constraints,
      partitionedBy: [],
      ...layout,
      rowFormat: this.optionalRowFormat(),
      storedAs: this.storedAs(),
      location: this.location(),
      properties: this.tableProperties(),
      query: this.provided(!like, () => this.after('AS', this.query)),
    };
  }

  protected readonly columnDefinitions = this.rule('columnDefinitions', (): ColumnDefinition[] =>
    this.tuple(this.columnDefinition),
  );

  /** A key declared on the column is added to `keys`. */
  protected readonly columnDefinition = this.node<ColumnDefinition, [keys?: KeyConstraint[]]>(
    'columnDefinition',
    (keys) => {
      const name = this.identifier();
      const type = this.type();
      let notNull = false;
      let defaultValue: Expression | undefined;
      let defaultText: string | undefined;
      let comment: string | undefined;
      const starts = ['COMMENT', 'NOT NULL', 'DEFAULT', 'CONSTRAINT', 'PRIMARY KEY', 'UNIQUE', 'REFERENCES'];
      const key = (body: () => Pick<KeyConstraint, 'kind' | 'references'>, constraintName?: Identifier) => (): void => {
        const constraint = { ...body(), name: constraintName, columns: [name], span: this.spanFrom(name.span.start) };
        this.enforcement();
        keys?.push(constraint);
      };
      this.repeatWhile(
        () => starts.some((phrase) => this.offers(phrase)),
        () => {
          const clauseStart = this.start();
          const constraintName = this.after('CONSTRAINT', this.identifier);
          this.refuse('CHECK', 'a CHECK constraint');
          this.choice({
            COMMENT: () => {
              comment = this.string();
            },
            'NOT NULL': () => {
              notNull = this.enforcement();
              this.note('notNull', clauseStart);
            },
            DEFAULT: () => {
              const start = this.start();
              const value = this.expression();
              const text = this.text.slice(start, this.spanFrom(start).end);
              if (this.enforcement()) [defaultValue, defaultText] = [value, text];
              this.note('columnDefault', clauseStart);
            },
            'PRIMARY KEY': key(() => ({ kind: 'primaryKey' }), constraintName),
            UNIQUE: key(() => ({ kind: 'unique' }), constraintName),
            REFERENCES: key(() => ({ kind: 'foreignKey', references: this.references() }), constraintName),
          });
        },
      );
      this.refuse('CHECK', 'a CHECK constraint');
      return { name, type, comment, notNull, default: defaultValue, defaultText };
    },
  );

  /** Whether the constraint is enabled. The other words only advise Hive's optimiser. */
  private readonly enforcement = this.rule('enforcement', (): boolean => {
    const enabled = this.maybeOneOf({ ENABLE: true, DISABLE: false });
    this.maybeOneOf({ VALIDATE: true, NOVALIDATE: false });
    this.maybeOneOf({ RELY: true, NORELY: false });
    return enabled ?? true;
  });

  private references(): KeyConstraint['references'] {
    return { table: this.qualifiedName(), columns: this.identifiers() };
  }

  private atConstraint(): boolean {
    this.refuse('CHECK (', 'a CHECK constraint');
    return ['CONSTRAINT', 'PRIMARY KEY', 'FOREIGN KEY', 'UNIQUE ('].some((phrase) => this.at(phrase));
  }

  protected readonly constraint = this.node<KeyConstraint>('constraint', () => {
    const name = this.after('CONSTRAINT', this.identifier);
    this.refuse('CHECK', 'a CHECK constraint');
    const kind = this.oneOf({ 'PRIMARY KEY': 'primaryKey', 'FOREIGN KEY': 'foreignKey', UNIQUE: 'unique' });
    const columns = this.identifiers();
    const references = this.provided(kind === 'foreignKey', () => {
      this.expect('REFERENCES');
      return this.references();
    });
    this.enforcement();
    return { kind, name, columns, references };
  });

  protected readonly bucketing = this.node<Bucketing>('bucketing', () => {
    const columns = this.identifiers();
    const sortedBy = this.after('SORTED BY', () =>
      this.tuple(() => ({ column: this.identifier(), descending: this.descending() })),
    );
    this.expect('INTO');
    return { columns, sortedBy: sortedBy ?? [], count: this.bucketCount() };
  });

  protected bucketCount(): number {
    const count = this.integer('the number of buckets', 1);
    this.expect('BUCKETS');
    return count;
  }

  protected readonly skew = this.node<Skew>('skew', () => {
    const columns = this.identifiers();
    this.expect('ON');
    const values = this.tuple(() =>
      this.either(
        this.at('('),
        () => this.tuple(this.constant),
        () => [this.constant()],
      ),
    );
    this.check(
      () => values.every((key) => key.length === columns.length),
      'each skewed key needs one value for each skewed column',
    );
    return { columns, values, storedAsDirectories: this.accept('STORED AS DIRECTORIES') };
  });
}
