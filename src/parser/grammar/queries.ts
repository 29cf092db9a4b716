import { HiveletError, type Span } from '../../errors';
import type {
  CommonTable,
  Expression,
  GroupBy,
  Hint,
  Limit,
  NamedWindow,
  Ordering,
  Query,
  Relation,
  Select,
  SelectItem,
  SetOperation,
  Transform,
  TransformColumn,
  Values,
} from '../ast';
import { hintsOf } from '../text/literals';
import { HintToken, spanOf, type Token } from '../text/tokens';
import type { Bare, GrammarRule, Phrases } from './base';
import { RelationGrammar } from './relations';

type Projection = Pick<Select, 'hints' | 'distinct' | 'items' | 'transform'>;

const QUERY_STARTS = new Set(['SELECT', 'FROM', 'WITH', 'VALUES', 'MAP', 'REDUCE', '(']);

/** Whether the statement that starts at `start` is a query, rather than an insert that starts like one or anything else. */
export function isQuery(tokens: readonly Token[], start = 0): boolean {
  if (!QUERY_STARTS.has(tokens[start]?.tokenType.name)) return false;
  for (let i = start; i < tokens.length; i += 1 + (tokens[i].partner ?? 0)) {
    const { name } = tokens[i].tokenType;
    if (name === 'SELECT') return true;
    if (name === 'INSERT' && tokens[i - 1].image !== '.') return false;
  }
  return true;
}

const SPARK_HINT = /^(broadcast|broadcastjoin|merge|mergejoin|shuffle_\w+|coalesce|repartition\w*|rebalance)$/;

const UNORDERED: Ordering = { orderBy: [], sortBy: [], distributeBy: [], clusterBy: [] };

const SET_OPERATORS: Phrases<SetOperation['operator']> = {
  UNION: 'union',
  INTERSECT: 'intersect',
  EXCEPT: 'except',
  MINUS: 'except',
};

function isOrdered({ orderBy, sortBy, distributeBy, clusterBy, limit }: Ordering): boolean {
  return orderBy.length + sortBy.length + distributeBy.length + clusterBy.length > 0 || limit !== undefined;
}

/** Gives a query the clauses that follow it. One that has no room for them goes inside a `SELECT *`. */
function ordered(query: Query, ordering: Ordering, span: Span): Query {
  if (!isOrdered(ordering)) return query;
  if ((query.kind === 'select' || query.kind === 'setOperation') && !isOrdered(query))
    return { ...query, ...ordering, span };
  const from = { kind: 'subquery', query, alias: { text: '_q', quoted: true, span }, span } as const;
  return { ...selectAll(from, span), ...ordering };
}

export function selectAll(from: Relation, span: Span): Select {
  const items = [{ expression: { kind: 'star', span }, aliases: [], span }] as const;
  return { kind: 'select', hints: [], distinct: false, items, from, lateralViews: [], windows: [], ...UNORDERED, span };
}

/** Everything that a query can hold. Most runs need no more of the grammar than this. */
export class QueryGrammar extends RelationGrammar {
  readonly query: GrammarRule<Query> = this.rule('query', () => {
    const start = this.start();
    const ctes = this.commonTables();
    const bodyStart = this.start();
    const terms = this.setOperations(this.term(), bodyStart);
    const ordering = this.ordering();
    return this.ACTION(() => {
      if (this.atSetOperator()) throw this.misplacedOrdering();
      const body = ordered(terms, ordering, this.spanFrom(bodyStart));
      return ctes.length > 0 ? { kind: 'with', ctes, body, span: this.spanFrom(start) } : body;
    });
  });

  private misplacedOrdering(): HiveletError {
    const operator = this.LA(1);
    return new HiveletError('syntax', `ORDER BY, LIMIT and their kin cannot come before ${operator.tokenType.name}`, {
      span: spanOf(operator),
      hint: 'to apply them to one input, put that input in parentheses',
    });
  }

  protected commonTables(): CommonTable[] {
    this.refuse('WITH RECURSIVE');
    return this.after('WITH', () => this.list(this.commonTable)) ?? [];
  }

  private readonly commonTable = this.node<CommonTable>('commonTable', () => {
    const name = this.identifier();
    const columns = this.provided(this.at('( name'), this.identifiers);
    this.expect('AS');
    return { name, columns, query: this.subquery() };
  });

  private atSetOperator(): boolean {
    return Object.keys(SET_OPERATORS).some((phrase) => this.offers(phrase));
  }

  private setOperations(first: Query, start: number): Query {
    let result = first;
    let run: { operator: SetOperation['operator']; all: boolean; inputs: Query[] } | undefined;
    this.repeatWhile(
      () => this.atSetOperator(),
      () => {
        const operator = this.oneOf(SET_OPERATORS);
        const all = this.maybeOneOf({ ALL: true, DISTINCT: false }) ?? false;
        if (run?.operator !== operator || run.all !== all) run = { operator, all, inputs: [result] };
        run.inputs.push(this.term());
        result = { kind: 'setOperation', ...run, ...UNORDERED, span: this.spanFrom(start) };
      },
    );
    return result;
  }

  private term(): Query {
    if (this.at('(')) return this.subquery();
    return this.either<Query>(this.offers('VALUES'), this.values, this.select);
  }

  private readonly values = this.node<Values>('values', () => {
    this.expect('VALUES');
    return { kind: 'values', rows: this.list(() => this.tuple(this.expression)) };
  });

  private readonly select = this.node<Select>('select', () => {
    const leadingFrom = this.after('FROM', this.relation);
    const projection = this.projection();
    const from = this.provided(!leadingFrom, () => this.after('FROM', this.relation));
    return this.selectClauses(projection, leadingFrom ?? from);
  });

  /** A branch of a multi-insert, whose FROM came before it. */
  protected readonly branchSelect = this.node<Select>('branchSelect', () => ({
    ...this.selectClauses(this.projection()),
    ...this.ordering(),
  }));

  private readonly selectClauses = this.rule(
    'selectClauses',
    (projection: Projection, from?: Relation): Bare<Select> => ({
      kind: 'select',
      ...projection,
      from,
      lateralViews: this.repeat('LATERAL', this.lateralView),
      where: this.after('WHERE', this.expression),
      groupBy: this.when('GROUP', this.groupBy),
      having: this.after('HAVING', this.expression),
      windows: this.after('WINDOW', () => this.list(() => this.namedWindow())) ?? [],
      qualify: this.provided(this.at('QUALIFY'), () => {
        this.expect('QUALIFY');
        this.note('qualify');
        return this.expression();
      }),
      ...UNORDERED,
    }),
  );

  private readonly projection = this.rule(
    'projection',
    (): Projection =>
      this.choice<Projection>({
        SELECT: () => {
          const hints = this.provided(this.at('hint'), () => this.hints()) ?? [];
          const distinct = this.at('DISTINCT');
          this.provided(distinct || this.at('ALL'), () => this.oneOf({ DISTINCT: true, ALL: false }));
          return this.either<Projection>(
            this.at('TRANSFORM (') && !distinct && !this.bracketHolds('->', 2),
            () => {
              this.expect('TRANSFORM');
              return { hints, distinct, items: this.tuple(this.scriptInput), transform: this.transform() };
            },
            () => ({ hints, distinct, items: this.list(this.selectItem) }),
          );
        },
        MAP: this.script,
        REDUCE: this.script,
      }),
  );

  private hints(): Hint[] {
    const hints = hintsOf(this.token(HintToken));
    if (hints.some(({ name }) => SPARK_HINT.test(name))) this.note('sparkHint');
    return hints;
  }

  private readonly selectItem = this.node<SelectItem>('selectItem', () => {
    const expression = this.argument();
    const aliases = this.provided(expression.kind !== 'star', () =>
      this.either(
        this.at('AS ('),
        () => {
          this.expect('AS');
          return this.identifiers();
        },
        () => [this.alias() ?? []].flat(),
      ),
    );
    return { expression, aliases: aliases ?? [] };
  });

  private readonly script = (): Projection => ({
    hints: [],
    distinct: false,
    items: this.list(this.scriptInput),
    transform: this.transform(),
  });

  private readonly scriptInput = this.node<SelectItem>('scriptInput', () => ({
    expression: this.argument(),
    aliases: [],
  }));

  private readonly transform = this.node<Transform>('transform', () => {
    const inputFormat = this.optionalRowFormat();
    const recordWriter = this.after('RECORDWRITER', this.string);
    this.expect('USING');
    return {
      inputFormat,
      recordWriter,
      command: this.string(),
      columns: this.after('AS', () =>
        this.either(
          this.at('('),
          () => this.tuple(this.scriptOutput),
          () => this.list(this.scriptOutput),
        ),
      ),
      outputFormat: this.optionalRowFormat(),
      recordReader: this.after('RECORDREADER', this.string),
    };
  });

  private readonly scriptOutput = this.rule('scriptOutput', (): TransformColumn => {
    const name = this.identifier();
    const endsList = ['ROW FORMAT', 'RECORDREADER', 'LIMIT', 'name BY'].some((phrase) => this.at(phrase));
    return { name, type: this.provided(this.at('name') && !endsList, this.type) };
  });

  private readonly groupBy = this.node<GroupBy>('groupBy', () => {
    this.expect('GROUP BY');
    return this.either<Bare<GroupBy>>(
      this.at('ALL'),
      () => ({ keys: [], all: this.noting('groupByAll', () => this.oneOf({ ALL: true })) }),
      () => this.listedKeys(),
    );
  });

  private listedKeys(): Bare<GroupBy> {
    return this.either<Bare<GroupBy>>(
      this.at('ROLLUP (') || this.at('CUBE ('),
      () => ({ grouping: this.rollupOrCube(), keys: this.tuple(this.expression) }),
      () => {
        const hasKeys = !this.at('GROUPING SETS') && !this.at('( )');
        const keys = this.either(
          hasKeys,
          this.expressionKeys,
          () => this.provided(this.at('('), this.groupingSet) ?? [],
        );
        const grouping = this.choice<GroupBy['grouping']>(
          {
            WITH: () => this.rollupOrCube(),
            'GROUPING SETS': () => ({ kind: 'sets', sets: this.tuple(this.groupingSet) }),
          },
          () => undefined,
        );
        return { keys, grouping };
      },
    );
  }

  private rollupOrCube(): GroupBy['grouping'] {
    return { kind: this.oneOf({ ROLLUP: 'rollup', CUBE: 'cube' }) };
  }

  private readonly groupingSet = this.rule('groupingSet', (): Expression[] => {
    const next = this.pastBracket(1);
    return this.either(
      this.at('( )') || (this.at('(') && (this.at(',', next) || this.at(')', next))),
      () => this.parenthesised(() => this.provided(!this.at(')'), () => this.list(this.expression)) ?? []),
      () => [this.expression()],
    );
  });

  private namedWindow(): NamedWindow {
    const name = this.identifier();
    this.expect('AS');
    return { name, spec: this.window() };
  }

  private readonly ordering = this.rule(
    'ordering',
    (): Ordering => ({
      orderBy: this.after('ORDER BY', this.sortKeys) ?? [],
      clusterBy: this.after('CLUSTER BY', this.expressionKeys) ?? [],
      distributeBy: this.after('DISTRIBUTE BY', this.expressionKeys) ?? [],
      sortBy: this.after('SORT BY', this.sortKeys) ?? [],
      limit: this.when('LIMIT', this.limit),
    }),
  );

  private readonly limit = this.node<Limit>('limit', () => {
    const rows = (): number => this.integer('a number of rows', 0, Number.MAX_SAFE_INTEGER);
    this.expect('LIMIT');
    const first = rows();
    return this.choice<Bare<Limit>>(
      { ',': () => ({ offset: first, count: rows() }), OFFSET: () => ({ count: first, offset: rows() }) },
      () => ({ count: first, offset: 0 }),
    );
  });
}
