import { HiveletError } from '../../errors';
import type { Identifier, JoinType, LateralView, Relation, Sample } from '../ast';
import { Name, NumberToken, spanOf } from '../text/tokens';
import type { Bare, Phrases, Rule } from './base';
import { ExpressionGrammar } from './expressions';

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

/** Clauses whose first word is not reserved, and must not be taken for an alias. */
const CLAUSE_STARTS = ['LIMIT', 'SORT BY', 'CLUSTER BY', 'DISTRIBUTE BY', 'MAP', 'REDUCE', 'ANTI JOIN'];

/** What follows FROM. */
export abstract class RelationGrammar extends ExpressionGrammar {
  protected alias(): Identifier | undefined {
    const isBare = this.at('name') && !CLAUSE_STARTS.some((phrase) => this.at(phrase));
    return this.provided(this.offers('AS') || isBare, () => {
      this.accept('AS');
      return this.identifier();
    });
  }

  protected readonly relation: Rule<Relation> = this.rule('relation', () => {
    const start = this.start();
    let left = this.source();
    this.repeatWhile(
      () => this.offers(',') || Object.keys(JOIN_TYPES).some((phrase) => this.offers(phrase)),
      () => {
        const takesCondition = !this.at(',');
        const type = this.oneOf({ ',': 'cross', ...JOIN_TYPES });
        const right = this.source();
        const on = this.provided(takesCondition, () => this.after('ON', this.expression));
        const using = this.provided(takesCondition && !on, () => this.after('USING', this.identifiers));
        left = { kind: 'join', type, left, right, on, using, span: this.spanFrom(start) };
      },
    );
    return left;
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
    // Hive would take the word for an alias, and quietly make a cross join.
    for (const next of ['JOIN', 'INNER', 'LEFT', 'RIGHT', 'FULL']) {
      this.refuse(`NATURAL ${next}`, 'NATURAL JOIN', 'name the columns with USING (...)');
    }
    return this.alias();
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
    const columns = this.provided(this.at('( name'), this.identifiers);
    return this.ACTION(() => {
      if (alias) return { kind: 'subquery', query, alias, columns };
      throw new HiveletError('syntax', 'a subquery in FROM needs an alias', {
        span: spanOf(this.LA(0)),
        hint: 'put a name after the closing parenthesis',
      });
    });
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
