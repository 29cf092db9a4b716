import type {
  Bucketing,
  ColumnDefinition,
  CreateTable,
  Identifier,
  PartitionSpec,
  PartitionValue,
  Properties,
  Provider,
  Skew,
  StoredAs,
  TableConstraint,
} from '../../ast';
import { numberLiteral } from '../../text/literals';
import { NumberToken } from '../../text/tokens';
import type { Bare, Phrases } from '../base';
import { ColumnGrammar } from './columns';

/** How to read each clause of a statement, by its first words. */
type Clauses<T> = Phrases<() => Partial<T>>;

type TableClauses = Pick<
  CreateTable,
  | 'comment'
  | 'partitionedBy'
  | 'partitionNames'
  | 'bucketing'
  | 'skew'
  | 'rowFormat'
  | 'storedAs'
  | 'location'
  | 'properties'
> & { readonly options?: Properties };

/** A number is its value, not its spelling: in Hive `month=01` names the partition `1`, even of a STRING column. */
const plainDigits = (text: string): string => text.replace(/^0+(?=\d)|\.0*$|(?<=\.\d*[1-9])0+$/g, '');

/** CREATE TABLE, and the clauses that other statements share with it. */
export abstract class TableGrammar extends ColumnGrammar {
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
    return this.when('STORED', () => {
      this.expect('STORED AS');
      return this.fileFormat();
    });
  }

  protected createTable(temporary: boolean, external: boolean): Bare<CreateTable> {
    const ifNotExists = this.accept('IF NOT EXISTS');
    const name = this.qualifiedName();
    const like = this.after('LIKE', this.qualifiedName);
    const columns: ColumnDefinition[] = [];
    const constraints: TableConstraint[] = [];
    const element = (): number =>
      this.either(
        this.atConstraint(),
        () => constraints.push(this.constraint()),
        () => columns.push(this.columnDefinition(constraints)),
      );
    this.provided(!like, () => this.when('(', () => this.tuple(element)));
    const provider = this.noting('provider', () => this.when('USING', this.provider));
    const { options = [], ...clauses } = this.tableClauses({
      ...(provider && { OPTIONS: () => ({ options: this.providerOptions() }) }),
      ...((!like || this.RECORDING_PHASE) && {
        COMMENT: () => ({ comment: this.comment() }),
        'PARTITIONED BY': () => this.partitionedBy(),
        'CLUSTERED BY': () => ({ bucketing: this.after('CLUSTERED BY', this.bucketing) }),
        'SKEWED BY': () => ({ skew: this.after('SKEWED BY', this.skew) }),
      }),
    });
    const query = this.provided(!like, () => this.after('AS', this.query));
    const table = { name, temporary, external, ifNotExists, like, columns, constraints, query };
    return { kind: 'createTable', ...table, ...clauses, provider: provider && { ...provider, options } };
  }

  /** The given clauses, and those about storage that follow them in Hive. */
  protected tableClauses(leading: Clauses<TableClauses>): TableClauses {
    return {
      partitionedBy: [],
      partitionNames: [],
      properties: [],
      ...this.inAnyOrder<TableClauses>({
        ...leading,
        'ROW FORMAT': () => ({ rowFormat: this.optionalRowFormat() }),
        STORED: () => ({ storedAs: this.storedAs() }),
        LOCATION: () => ({ location: this.location() }),
        TBLPROPERTIES: () => ({ properties: this.tableProperties() }),
      }),
    };
  }

  /** Reads each clause at most once. They are listed in Hive's order, by their first words, which each reads itself. */
  protected inAnyOrder<T extends object>(clauses: Clauses<T>): Partial<T> {
    const phrases = Object.keys(clauses);
    const found: Partial<T> = {};
    if (this.RECORDING_PHASE) for (const phrase of phrases) clauses[phrase]();
    for (let unread = phrases, furthest = 0; ; ) {
      const phrase = unread.find((candidate) => this.offers(candidate));
      if (phrase === undefined) return found;
      const start = this.start();
      Object.assign(found, clauses[phrase]());
      if (phrases.indexOf(phrase) < furthest) this.note('clauseOrder', start);
      furthest = Math.max(furthest, phrases.indexOf(phrase));
      unread = unread.filter((other) => other !== phrase);
    }
  }

  private partitionedBy(): Partial<TableClauses> {
    const list = (): Partial<TableClauses> =>
      this.either<Partial<TableClauses>>(
        this.at('( name ,') || this.at('( name )'),
        () => ({ partitionNames: this.noting('partitionNames', this.identifiers) }),
        () => ({ partitionedBy: this.columnDefinitions() }),
      );
    return this.after('PARTITIONED BY', list) ?? {};
  }

  private readonly provider = this.node<Provider>('provider', () => {
    this.expect('USING');
    return { name: this.identifier(), options: [] };
  });

  /** Spark needs no quotes around a key, nor an equals sign after it. */
  protected providerOptions(): Properties {
    const option = (): Properties[number] => {
      const key = this.either(this.at('string'), this.string, () =>
        this.dottedPath()
          .map(({ text }) => text)
          .join('.'),
      );
      this.accept('=');
      return [key, this.constant()];
    };
    return this.after('OPTIONS', () => this.tuple(option)) ?? [];
  }

  protected dottedPath(): Identifier[] {
    const step = (): Identifier => {
      this.expect('.');
      return this.anyWord();
    };
    return [this.anyWord(), ...this.repeat('.', step)];
  }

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
