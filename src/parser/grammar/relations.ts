import type { Identifier, JoinType, LateralView, Pivot, PivotItem, Relation, Sample } from '../ast';
import { Name, NumberToken } from '../text/tokens';
import type { Bare, GrammarRule, Phrases } from './base';
import { ExpressionGrammar } from './expressions';
import { Precedence, precedenceOf } from './operators';

const JOIN_TYPES: Phrases<JoinType> = {
  JOIN: 'inner',
  'INNER JOIN': 'inner',
  'CROSS JOIN': 'cross',
  'LEFT JOIN': 'left',
  'LEFT OUTER JOIN': 'left',
  'LEFT SEMI JOIN': 'semi',
  'LEFT ANTI JOIN': 'anti',
  'ANTI JOIN': 'anti',
  'RIGHT JOIN': 'right',
  'RIGHT OUTER JOIN': 'right',
  'FULL JOIN': 'full',
  'FULL OUTER JOIN': 'full',
};

/** What follows FROM. */
export abstract class RelationGrammar extends ExpressionGrammar {
  /** `isKeyword` says that the next word is not an alias, though it could be a name. */
  protected alias(isKeyword = false): Identifier | undefined {
    const isBare = this.at('name') && !isKeyword && !this.atClause() && !this.atQualify() && !this.atPivot();
    return this.provided(this.offers('AS') || isBare, () => {
      this.accept('AS');
      return this.identifier();
    });
  }

  /** In `(VALUES ...) qualify (a, b)`, the word is an alias with its columns. */
  protected atQualify(): boolean {
    if (!this.atWordWithOperand('QUALIFY')) return false;
    const hasColumns = this.at(')', 0) && (this.at('( name ,', 2) || this.at('( name )', 2));
    return !hasColumns || precedenceOf(this.LA(this.pastBracket(2)).tokenType.name) > 0;
  }

  private atPivot(): boolean {
    return this.at('PIVOT (') && this.bracketHolds('FOR', 2);
  }

  private atNaturalJoin(): boolean {
    return this.at('NATURAL') && Object.keys(JOIN_TYPES).some((phrase) => this.at(phrase, 2));
  }

  private atJoin(): boolean {
    return this.offers(',') || Object.keys(JOIN_TYPES).some((phrase) => this.offers(phrase)) || this.atNaturalJoin();
  }

  protected readonly relation: GrammarRule<Relation> = this.rule('relation', () => {
    const start = this.start();
    let left = this.source();
    this.repeatWhile(
      () => this.atJoin() || this.atPivot(),
      () => {
        const next = this.either<Bare<Relation>>(
          this.at('PIVOT'),
          () => this.pivot(left),
          () => this.join(left),
        );
        left = { ...next, span: this.spanFrom(start) };
      },
    );
    return left;
  });

  private join(left: Relation): Bare<Relation> {
    const natural = this.provided(this.at('NATURAL'), () =>
      this.noting('naturalJoin', () => this.oneOf({ NATURAL: true })),
    );
    const takesCondition = !this.at(',');
    const type = this.oneOf({ ',': 'cross', ...JOIN_TYPES });
    const right = this.source();
    const on = this.provided(takesCondition, () => this.after('ON', this.expression));
    const using = this.provided(takesCondition && !on, () => this.after('USING', this.identifiers));
    this.check(
      () => !natural || !(on || using || type === 'cross'),
      'a NATURAL JOIN takes no CROSS, ON or USING: if natural is an alias, write AS before it',
    );
    return { kind: 'join', type, left, right, on, using, natural };
  }

  private pivot(input: Relation): Bare<Pivot> {
    this.expect('PIVOT');
    this.note('pivot');
    this.expect('(');
    const aggregates = this.list(this.pivotItem);
    this.expect('FOR');
    const column = (): Pivot['columns'][number] => this.expression(Precedence.access);
    const columns = this.either(
      this.at('('),
      () => this.tuple(column),
      () => [column()],
    );
    this.expect('IN');
    const values = this.tuple(this.pivotItem);
    this.expect(')');
    return { kind: 'pivot', input, aggregates, columns, values, alias: this.tableAlias() };
  }

  private readonly pivotItem = this.node<PivotItem>('pivotItem', () => {
    const start = this.start();
    const expression = this.expression();
    const text = this.text.slice(start, this.spanFrom(start).end);
    return { expression, text, alias: this.alias(this.at('FOR')) };
  });

  private readonly source = this.rule('source', (): Relation => {
    const start = this.start();
    this.refuse('UNIQUEJOIN');
    let input = this.OR<Relation>({
      ERR_MSG: 'a name',
      DEF: [
        { ALT: this.table },
        { ALT: this.file },
        { GATE: () => this.atSubquery(), ALT: this.derivedTable },
        { ALT: () => this.parenthesised(this.relation) },
      ],
    });
    this.repeat('LATERAL', () => {
      input = { kind: 'lateral', input, view: this.lateralView(), span: this.spanFrom(start) };
    });
    return input;
  });

  private tableAlias(): Identifier | undefined {
    // Hive 2.3 would take NATURAL for an alias, and quietly make a cross join.
    const isNatural = this.atNaturalJoin() && !this.at('CROSS', 2) && !this.at('ANTI', 2);
    return this.alias(isNatural);
  }

  private readonly table = this.node<Relation>('table', () => {
    const name = this.qualifiedName();
    this.refuse('( ON', 'a partitioned table function');
    const properties = this.provided(this.at('( string'), this.properties) ?? [];
    return { kind: 'table', name, properties, sample: this.when('TABLESAMPLE', this.sample), alias: this.tableAlias() };
  });

  private readonly file = this.node<Relation>('file', () => ({
    kind: 'file',
    path: this.string(),
    sample: this.when('TABLESAMPLE', this.sample),
    alias: this.tableAlias(),
  }));

  private readonly derivedTable = this.node<Relation>('derivedTable', () => {
    const query = this.subquery();
    const alias = this.tableAlias();
    if (!alias) this.note('unnamedSubquery');
    return { kind: 'subquery', query, alias, columns: this.provided(this.at('( name'), this.identifiers) };
  });

  protected readonly lateralView = this.node<LateralView>('lateralView', () => {
    this.expect('LATERAL VIEW');
    return {
      outer: this.accept('OUTER'),
      call: this.call(),
      alias: this.identifier(),
      columns: this.after('AS', () => this.list(this.identifier)) ?? [],
    };
  });

  private readonly sample = this.node<Sample>('sample', () => {
    this.expect('TABLESAMPLE');
    return this.parenthesised(() =>
      this.choice({ BUCKET: () => this.bucketSample() }, () =>
        this.either(
          this.at('name'),
          () => this.byteSample(),
          () => this.countSample(),
        ),
      ),
    );
  });

  private bucketSample(): Bare<Sample> {
    const bucket = this.integer('a bucket', 1);
    this.expect('OUT OF');
    const outOf = this.integer('the number of buckets', bucket);
    return { kind: 'bucket', bucket, outOf, on: this.after('ON', () => this.list(this.expression)) ?? [] };
  }

  private byteSample(): Bare<Sample> {
    const [, digits, unit = ''] = /^(\d+)([bkmg])$/.exec(this.token(Name).image.toLowerCase()) ?? [];
    this.check(() => digits !== undefined, 'expected BUCKET, a number, or a size such as 100M');
    return { kind: 'bytes', amount: Number(digits) * 1024 ** 'bkmg'.indexOf(unit) };
  }

  private countSample(): Bare<Sample> {
    const amount = Number(this.token(NumberToken).image);
    const kind = this.oneOf({ PERCENT: 'percent', ROWS: 'rows' });
    this.check(() => kind === 'rows' || amount <= 100, 'a percentage must be from 0 to 100');
    this.check(() => kind === 'percent' || Number.isInteger(amount), 'a number of rows must be whole');
    return { kind, amount };
  }
}
