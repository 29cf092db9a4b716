import type { Span } from '../../errors';
import type {
  Call,
  Expression,
  FrameBound,
  Identifier,
  Lambda,
  QualifiedName,
  Query,
  SortKey,
  Star,
  WindowFrame,
  WindowSpec,
} from '../ast';
import type { Token } from '../text/tokens';
import type { Bare, GrammarRule, Phrases } from './base';
import { NameGrammar, simpleType } from './names';
import { precedenceOf } from './operators';

const DATE_PARTS: Phrases<string> = {
  YEAR: 'year',
  QUARTER: 'quarter',
  MONTH: 'month',
  WEEK: 'week',
  DAY: 'day',
  HOUR: 'hour',
  MINUTE: 'minute',
  SECOND: 'second',
};
const SET_OPERATORS = ['UNION', 'INTERSECT', 'EXCEPT', 'MINUS'];
const AFTER_QUERY = new Set([...SET_OPERATORS, 'ORDER', 'SORT', 'CLUSTER', 'DISTRIBUTE', 'LIMIT', ')']);
/** Clauses whose first word is not reserved, and must not be taken for a name. */
const CLAUSE_STARTS = ['LIMIT', 'SORT BY', 'CLUSTER BY', 'DISTRIBUTE BY', 'MAP', 'REDUCE', 'ANTI JOIN'];
const OPERAND_STARTS = 'name number string ( - + ~ ! NOT NULL TRUE FALSE CASE CAST EXISTS'.split(' ');
const AFTER_KEY = new Set([',', 'ASC', 'DESC', 'NULLS']);

/** The call that a piece of special syntax stands for. */
export function callNode(name: string, args: readonly Expression[], span: Span): Call {
  return { kind: 'call', name: { name: { text: name, quoted: false, span }, span }, args, distinct: false, span };
}

/** Function calls, with their windows. */
export abstract class CallGrammar extends NameGrammar {
  abstract readonly expression: GrammarRule<Expression, [minPrecedence?: number]>;
  abstract readonly query: GrammarRule<Query>;

  /** How far ahead the token is that follows the bracket opened `distance` tokens ahead. */
  protected pastBracket(distance: number): number {
    const opener: Token = this.LA(distance);
    return distance + (opener.partner ?? 0) + 1;
  }

  /** Whether a query in parentheses comes next: `((SELECT 1) UNION ...)` is one, and `((SELECT 1) + 2)` is not. */
  protected atSubquery(distance = 1): boolean {
    if (!this.at('(', distance)) return false;
    const inner = distance + 1;
    if (this.at('(', inner))
      return AFTER_QUERY.has(this.LA(this.pastBracket(inner)).tokenType.name) && this.atSubquery(inner);
    return ['SELECT', 'FROM', 'WITH', 'VALUES (', 'MAP name', 'REDUCE name'].some((phrase) => this.at(phrase, inner));
  }

  /** Whether the bracket opened `distance` tokens ahead holds this token, outside any inner bracket. */
  protected bracketHolds(name: string, distance: number): boolean {
    const end = this.pastBracket(distance);
    for (let ahead = distance + 1; ahead < end; ahead = this.pastBracket(ahead)) {
      if (this.at(name, ahead)) return true;
    }
    return false;
  }

  protected atClause(distance = 1): boolean {
    return CLAUSE_STARTS.some((phrase) => this.at(phrase, distance));
  }

  /** Whether the word comes next with an operand after it. Without one, a word such as ILIKE is an alias. */
  protected atWordWithOperand(word: string): boolean {
    return this.at(word) && !this.atClause(2) && OPERAND_STARTS.some((start) => this.at(start, 2));
  }

  private atEnclosedKeys(): boolean {
    if (!this.at('(') || this.atSubquery()) return false;
    const next = this.LA(this.pastBracket(1)).tokenType.name;
    return precedenceOf(next) === 0 && !AFTER_KEY.has(next);
  }

  /** A list of keys, which Hive lets one pair of parentheses enclose. */
  private keys<T>(key: () => T): T[] {
    return this.either(
      this.atEnclosedKeys(),
      () => this.tuple(key),
      () => this.list(key),
    );
  }

  protected readonly expressionKeys = this.rule('expressionKeys', (): Expression[] => this.keys(this.expression));

  protected readonly sortKeys = this.rule('sortKeys', (): SortKey[] => this.keys(this.sortKey));

  private readonly sortKey = this.node<SortKey>('sortKey', () => ({
    expression: this.expression(),
    descending: this.descending(),
    nulls: this.after('NULLS', () => this.oneOf({ FIRST: 'first', LAST: 'last' })),
  }));

  protected descending(): boolean {
    return this.maybeOneOf({ ASC: false, DESC: true }) ?? false;
  }

  protected atStar(): boolean {
    if (!this.at('name .')) return this.at('*');
    let distance = 3;
    while (this.at('word .', distance)) distance += 2;
    return this.at('*', distance);
  }

  protected readonly star = this.node<Star>('star', () => {
    const start = this.start();
    const path = this.repeatWhile(
      () => !this.at('*'),
      (): Identifier => {
        const step = this.anyWord();
        this.expect('.');
        return step;
      },
    );
    this.expect('*');
    const except = this.noting('starExcept', () => this.exceptions());
    return this.ACTION(() => {
      const [first, second, ...fields] = path;
      if (!first) return { kind: 'star', except };
      const span = { start, end: (second ?? first).span.end };
      const table = second ? { database: first, name: second, span } : { name: first, span };
      return { kind: 'star', table, fields: fields.length > 0 ? fields : undefined, except };
    });
  });

  private exceptions(): QualifiedName[] | undefined {
    // In `FROM t SELECT * EXCEPT (SELECT ...)`, the word is the set operator.
    return this.provided(this.at('EXCLUDE') || (this.at('EXCEPT ( name') && !this.atSubquery(2)), () => {
      this.oneOf({ EXCEPT: true, EXCLUDE: true });
      return this.either(
        this.at('('),
        () => this.tuple(this.qualifiedName),
        () => [this.qualifiedName()],
      );
    });
  }

  protected readonly argument = (): Expression => this.either(this.atStar(), this.star, this.expression);

  // Calls nest deeply, so this chooses without `either`, which would put more on the stack at each level.
  private readonly callArgument = (): Expression => {
    if (this.at('->', this.pastBracket(1))) return this.lambda();
    return this.atStar() ? this.star() : this.expression();
  };

  private readonly lambda = this.node<Lambda>('lambda', () => {
    const parameters = this.either(this.at('('), this.identifiers, () => [this.identifier()]);
    this.expect('->');
    this.note('lambda');
    return { kind: 'lambda', parameters, body: this.expression() };
  });

  /** The function `exists`, whose name is reserved. */
  protected existsCall(): Call {
    const start = this.start();
    return callNode('exists', this.tuple(this.callArgument), this.spanFrom(start));
  }

  protected atCall(): boolean {
    return this.at('name (') || this.at('name . name (');
  }

  protected readonly call = this.node<Call>('call', () => {
    const isFloor = this.LA(1).image.toLowerCase() === 'floor';
    const name = this.qualifiedName();
    this.expect('(');
    const distinct = this.at('DISTINCT');
    this.OPTION(() => this.oneOf({ DISTINCT: true, ALL: false }));
    const args = this.provided(distinct || !this.at(')'), () => this.list(this.callArgument)) ?? [];
    const unit = this.provided(isFloor, () => this.after('TO', () => this.oneOf(DATE_PARTS)));
    this.refuse('IGNORE NULLS', 'IGNORE NULLS', 'pass true as the second argument of first_value or last_value');
    this.expect(')');
    const filter = this.provided(this.at('FILTER ( WHERE'), () =>
      this.noting('aggregateFilter', () => {
        this.expect('FILTER');
        return this.parenthesised(() => this.after('WHERE', this.expression));
      }),
    );
    const over = this.OPTION1(() => {
      this.expect('OVER');
      return this.window();
    });
    return {
      kind: 'call',
      name: unit ? callNode(`floor_${unit}`, args, name.span).name : name,
      args,
      distinct,
      filter,
      over,
    };
  });

  /** A call, unless it is Hive's short form of a cast, such as `int(x)`. */
  protected callOrCast(): Expression {
    const call = this.call();
    return this.ACTION(() => {
      const { name, args, span } = call;
      const type = name.database || call.over || call.filter || call.distinct ? undefined : simpleType(name.name.text);
      return type && args.length === 1 && args[0].kind !== 'star'
        ? { kind: 'cast', operand: args[0], type, span }
        : call;
    });
  }

  protected readonly extract = this.rule('extract', (): Call => {
    const start = this.start();
    this.expect('EXTRACT (');
    const name = this.oneOf({ ...DATE_PARTS, WEEK: 'weekofyear', DAYOFWEEK: 'dayofweek' });
    this.expect('FROM');
    const operand = this.expression();
    this.expect(')');
    return callNode(name, [operand], this.spanFrom(start));
  });

  protected readonly window = this.node<WindowSpec>('window', () =>
    this.choice<Bare<WindowSpec>>(
      {
        '(': () => {
          const base = this.provided(this.atWindowName(), this.identifier);
          const spec = {
            base,
            ...this.partitioning(),
            frame: this.provided(this.offers('ROWS') || this.offers('RANGE'), this.frame),
          };
          this.expect(')');
          return spec;
        },
      },
      () => ({ base: this.identifier(), partitionBy: [], orderBy: [] }),
    ),
  );

  private atWindowName(): boolean {
    return this.at('name') && !this.at('name BY') && !this.at('ROWS') && !this.at('RANGE');
  }

  private partitioning(): Pick<WindowSpec, 'partitionBy' | 'orderBy'> {
    const ordered = (partitionBy: Expression[], phrase: string): Pick<WindowSpec, 'partitionBy' | 'orderBy'> => ({
      partitionBy,
      orderBy: this.after(phrase, this.sortKeys) ?? [],
    });
    return this.choice(
      {
        'PARTITION BY': () => ordered(this.expressionKeys(), 'ORDER BY'),
        'DISTRIBUTE BY': () => ordered(this.expressionKeys(), 'SORT BY'),
        'CLUSTER BY': () => {
          const partitionBy = this.expressionKeys();
          const ascending = (expression: Expression): SortKey => ({
            expression,
            descending: false,
            span: expression.span,
          });
          return { partitionBy, orderBy: this.ACTION(() => partitionBy.map(ascending)) };
        },
        'SORT BY': () => ({ partitionBy: [], orderBy: this.sortKeys() }),
      },
      () => ordered([], 'ORDER BY'),
    );
  }

  private readonly frame = this.node<WindowFrame>('frame', () => {
    const unit = this.oneOf({ ROWS: 'rows', RANGE: 'range' });
    const isBetween = this.accept('BETWEEN');
    const start = this.frameBound();
    this.check(
      () => isBetween || start.kind !== 'following',
      'a frame without BETWEEN cannot start after the current row',
    );
    const end = this.either<FrameBound>(
      isBetween,
      () => {
        this.expect('AND');
        return this.frameBound();
      },
      () => ({ kind: 'current' }),
    );
    return { unit, start, end };
  });

  private readonly frameBound = this.rule(
    'frameBound',
    (): FrameBound =>
      this.choice<FrameBound>({ 'CURRENT ROW': () => ({ kind: 'current' }) }, () => {
        const offset = this.choice<number | 'unbounded'>({ UNBOUNDED: () => 'unbounded' }, () =>
          this.integer('the size of a frame'),
        );
        return { kind: this.oneOf({ PRECEDING: 'preceding', FOLLOWING: 'following' }), offset };
      }),
  );
}
