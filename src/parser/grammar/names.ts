import { didYouMean, HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import {
  arrayOf,
  type DataType,
  DOUBLE,
  decimal,
  type Field,
  INSTANT,
  isComplex,
  MAX_PRECISION,
  mapOf,
  type SimpleKind,
  structOf,
  unionOf,
} from '../../types';
import type { Identifier, Properties, QualifiedName, RowFormat } from '../ast';
import { tooDeep } from '../limits';
import { identifierOf, stringValue } from '../text/literals';
import { Name, NumberToken, StringToken, spanOf, Word } from '../text/tokens';
import { type Bare, Grammar, type GrammarRule } from './base';

const SIMPLE_KINDS: readonly SimpleKind[] = [
  'string',
  'int',
  'bigint',
  'smallint',
  'tinyint',
  'boolean',
  'float',
  'double',
  'binary',
  'date',
  'timestamp',
  'interval_year_month',
  'interval_day_time',
  'void',
];
const SPARK_TYPES = new Map(Object.entries({ long: 'bigint', short: 'smallint', byte: 'tinyint', real: 'float' }));
const MAX_LENGTHS = { char: 255, varchar: 65_535 };
/** What Spark, Hive, Trino, Databricks and Athena call the catalog of a Hive metastore, which here is the warehouse. */
const WAREHOUSE_CATALOGS = ['spark_catalog', 'hive', 'hive_metastore', 'awsdatacatalog'];
const MAX_INT = 2 ** 31 - 1;

export function simpleType(name: string): DataType | undefined {
  const spelling = name.toLowerCase().replace(/^integer$/, 'int');
  const kind = SIMPLE_KINDS.find((candidate) => candidate === spelling);
  return kind && { kind };
}

function namedType({ text, span }: Identifier): DataType {
  const type = simpleType(SPARK_TYPES.get(text.toLowerCase()) ?? text);
  if (type) return type;
  const hint = didYouMean(text, [...SIMPLE_KINDS, 'decimal', 'varchar', 'char', 'array', 'map', 'struct']);
  throw new HiveletError('syntax', `no type named ${text}`, { span, hint });
}

/** The small parts that every statement is made of: names, constants, types and row formats. */
export abstract class NameGrammar extends Grammar {
  protected readonly identifier = (): Identifier => identifierOf(this.token(Name));

  /** Where a reserved word can only be a name, as after a dot. */
  protected readonly anyWord = (): Identifier => identifierOf(this.token(Word));

  protected readonly string = (): string => stringValue(this.token(StringToken));

  protected readonly identifiers = this.rule('identifiers', (): Identifier[] => this.tuple(this.identifier));

  protected readonly qualifiedName = this.node<QualifiedName>('qualifiedName', () => {
    this.provided(this.at('name . word . word'), () => this.catalog());
    const first = this.identifier();
    const second = this.provided(this.at('. word'), () => {
      this.expect('.');
      return this.anyWord();
    });
    return second ? { database: first, name: second } : { name: first };
  });

  /** Another catalog is refused rather than ignored: `dev.sales.t` and `prod.sales.t` are not one table. */
  private catalog(): void {
    const { text, span } = this.identifier();
    this.note('catalogName');
    this.check(
      () => WAREHOUSE_CATALOGS.includes(text.toLowerCase()),
      `no catalog named ${text}: leave it out, or call the warehouse ${WAREHOUSE_CATALOGS.join(', ')}`,
      span,
      'semantic',
    );
    this.expect('.');
  }

  protected integer(what: string, min = 0, max = MAX_INT): number {
    const { image } = this.token(NumberToken);
    const value = Number(image);
    this.check(
      () => /^\d+$/.test(image) && value >= min && value <= max,
      `${what} must be a whole number from ${min} to ${max}`,
    );
    return value;
  }

  protected readonly properties = this.rule(
    'properties',
    (): Properties =>
      this.tuple(() => {
        const key = this.string();
        this.expect('=');
        return [key, this.string()] as const;
      }),
  );

  readonly type: GrammarRule<DataType, [depth?: number]> = this.rule('type', (depth = 0) => {
    if (depth > LIMITS.nesting) throw tooDeep(spanOf(this.LA(0)));
    this.demand('name', 'a type');
    this.refuse('TIMESTAMP WITH TIME', 'TIMESTAMP WITH TIME ZONE', 'write TIMESTAMP WITH LOCAL TIME ZONE');
    const inner = (): DataType => this.type(depth + 1);
    return this.choice<DataType>(
      {
        ARRAY: () => this.angled(() => arrayOf(inner())),
        MAP: () => this.angled(() => this.mapType(inner)),
        STRUCT: () => this.angled(() => structOf(this.list(() => this.field(inner)))),
        UNIONTYPE: () => this.angled(() => this.unionType(inner)),
        'TIMESTAMP WITH': () => {
          this.expect('LOCAL TIME ZONE');
          return this.instantType();
        },
        TIMESTAMPLOCALTZ: () => this.instantType(),
        DECIMAL: this.decimalType,
        NUMERIC: this.decimalType,
        CHAR: () => this.textType('char'),
        VARCHAR: () => this.textType('varchar'),
        DOUBLE: () => this.after('PRECISION', () => DOUBLE) ?? DOUBLE,
      },
      () => {
        const name = this.identifier();
        if (SPARK_TYPES.has(name.text.toLowerCase())) this.note('sparkType');
        return this.ACTION(() => namedType(name));
      },
    );
  });

  readonly schema: GrammarRule<DataType> = this.rule('schema', () =>
    this.either(this.at('<', 2), this.type, () => structOf(this.list(() => this.field(this.type)))),
  );

  private instantType(): DataType {
    this.note('localTimeZone');
    return INSTANT;
  }

  private angled(body: () => DataType): DataType {
    this.expect('<');
    const type = body();
    this.expect('>');
    return type;
  }

  private mapType(inner: () => DataType): DataType {
    const key = inner();
    this.check(() => !isComplex(key), 'the key of a map must be of a primitive type');
    this.expect(',');
    return mapOf(key, inner());
  }

  private unionType(inner: () => DataType): DataType {
    const alternatives = this.list(inner);
    this.check(
      () => alternatives.length <= LIMITS.alternatives,
      `a union may have ${LIMITS.alternatives} alternatives at most`,
    );
    return this.ACTION(() => unionOf(alternatives));
  }

  private field(inner: () => DataType): Field {
    const name = this.anyWord().text;
    if (!this.accept(':')) this.note('fieldWithoutColon');
    const type = inner();
    this.after('COMMENT', this.string);
    return { name, type };
  }

  private readonly decimalType = this.rule('decimalType', (): DataType => {
    const sized = this.after('(', () => {
      const precision = this.integer('the precision of a decimal', 1, MAX_PRECISION);
      const scale = this.after(',', () => this.integer('the scale of this decimal', 0, precision));
      this.expect(')');
      return decimal(precision, scale ?? 0);
    });
    return sized ?? decimal(10, 0);
  });

  private textType(kind: 'char' | 'varchar'): DataType {
    return { kind, length: this.parenthesised(() => this.integer(`the length of a ${kind}`, 1, MAX_LENGTHS[kind])) };
  }

  protected readonly serdeProperties = (): Properties => this.after('WITH SERDEPROPERTIES', this.properties) ?? [];

  protected readonly optionalRowFormat = (): RowFormat | undefined => this.when('ROW FORMAT', this.rowFormat);

  private readonly rowFormat = this.node<RowFormat>('rowFormat', () => {
    this.expect('ROW FORMAT');
    return this.choice<Bare<RowFormat>>({
      SERDE: () => ({ kind: 'serde', className: this.string(), properties: this.serdeProperties() }),
      DELIMITED: () => ({
        kind: 'delimited',
        fields: this.after('FIELDS TERMINATED BY', this.string),
        escape: this.after('ESCAPED BY', this.string),
        collectionItems: this.after('COLLECTION ITEMS TERMINATED BY', this.string),
        mapKeys: this.after('MAP KEYS TERMINATED BY', this.string),
        lines: this.after('LINES TERMINATED BY', this.string),
        nullText: this.after('NULL DEFINED AS', this.string),
      }),
    });
  });
}
