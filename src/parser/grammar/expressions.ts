import type {
  CaseBranch,
  CaseExpression,
  Cast,
  DateTimeLiteral,
  Expression,
  IntervalUnit,
  Query,
  StringLiteral,
  UnaryExpression,
} from '../ast';
import { numberLiteral } from '../text/literals';
import { NumberToken, spanOf } from '../text/tokens';
import type { Bare, GrammarRule, Phrases } from './base';
import { CallGrammar, callNode } from './calls';
import { BINARY_OPERATORS, Precedence, precedenceOf } from './operators';

const INTERVAL_UNITS: Phrases<IntervalUnit> = {
  'YEAR TO MONTH': 'year_month',
  'DAY TO SECOND': 'day_time',
  YEAR: 'year',
  YEARS: 'year',
  MONTH: 'month',
  MONTHS: 'month',
  DAY: 'day',
  DAYS: 'day',
  HOUR: 'hour',
  HOURS: 'hour',
  MINUTE: 'minute',
  MINUTES: 'minute',
  SECOND: 'second',
  SECONDS: 'second',
};

/** Expressions, by precedence climbing: one rule for each level would overflow the stack within the nesting limit. */
export abstract class ExpressionGrammar extends CallGrammar {
  readonly expression: GrammarRule<Expression, [minPrecedence?: number]> = this.rule(
    'expression',
    (min = Precedence.or) => {
      const start = this.start();
      let max: number = this.at('NOT') || this.at('!') ? Precedence.not : Precedence.access;
      let left = this.operand();
      for (
        let precedence = this.nextPrecedence();
        precedence >= min && precedence <= max;
        precedence = this.nextPrecedence()
      ) {
        left = Object.assign(this.operation(left, precedence), { span: this.spanFrom(start) });
        // `a < b < c` and `a IS NULL IS NULL` are errors.
        max = precedence === Precedence.comparison || precedence === Precedence.is ? precedence - 1 : precedence;
      }
      return left;
    },
  );

  private nextPrecedence(): number {
    const { name } = this.LA(1).tokenType;
    if (name === 'IS' && (this.at('IS DISTINCT') || this.at('IS NOT DISTINCT'))) return Precedence.equality;
    if (name === 'ILIKE') return this.atWordWithOperand(name) ? Precedence.comparison : 0;
    // In a column's definition, NOT NULL may follow a default.
    return name === 'NOT' && this.at('NOT NULL') ? 0 : precedenceOf(name);
  }

  /** An operator and what follows it. */
  private readonly operation = this.rule('operation', (left: Expression, precedence: number): Bare<Expression> => {
    const { tokenType } = this.LA(1);
    const binary = BINARY_OPERATORS.get(tokenType.name);
    if (binary) {
      this.token(tokenType);
      return { kind: 'binary', operator: binary.operator, left, right: this.expression(precedence + 1) };
    }
    return this.choice<Bare<Expression>>(
      {
        '.': () => ({ kind: 'member', object: left, name: this.anyWord() }),
        '::': () => {
          this.note('castOperator');
          return { kind: 'cast', operand: left, type: this.type() };
        },
        AND: () => this.logical('and', left),
        OR: () => this.logical('or', left),
        IS: () => this.isTest(left),
        '[': () => {
          const index = this.expression();
          this.expect(']');
          return { kind: 'subscript', object: left, index };
        },
      },
      () => this.predicate(left),
    );
  });

  private logical(kind: 'and' | 'or', first: Expression): Bare<Expression> {
    const operator = kind.toUpperCase();
    const operands = [first, this.expression(Precedence[kind] + 1)];
    this.repeat(operator, () => {
      this.expect(operator);
      operands.push(this.expression(Precedence[kind] + 1));
    });
    return { kind, operands };
  }

  private isTest(operand: Expression): Bare<Expression> {
    const negated = this.accept('NOT');
    return this.choice<Bare<Expression>>(
      {
        'DISTINCT FROM': () => {
          const right = this.expression(Precedence.comparison);
          const same = { kind: 'binary', operator: '<=>', left: operand, right } as const;
          if (negated || this.RECORDING_PHASE) return same;
          return { kind: 'unary', operator: 'not', operand: { ...same, span: this.spanFrom(operand.span.start) } };
        },
      },
      () => ({ kind: 'is', operand, negated, test: this.oneOf({ NULL: 'null', TRUE: 'true', FALSE: 'false' }) }),
    );
  }

  private predicate(operand: Expression): Bare<Expression> {
    const test = { operand, negated: this.maybeOneOf({ NOT: true, '!': true }) ?? false };
    const side = (): Expression => this.expression(Precedence.comparison + 1);
    return this.choice<Bare<Expression>>({
      IN: () =>
        this.either<Bare<Expression>>(
          this.atSubquery(),
          () => {
            if (operand?.kind === 'call' && operand.name.name.text === 'struct') this.note('severalColumnsIn');
            return { kind: 'inSubquery', ...test, query: this.subquery() };
          },
          () => ({ kind: 'inList', ...test, values: this.tuple(this.expression) }),
        ),
      BETWEEN: () => {
        const low = side();
        this.expect('AND');
        return { kind: 'between', ...test, low, high: side() };
      },
      LIKE: () => ({ kind: 'like', ...test, pattern: side() }),
      ILIKE: () => {
        this.note('ilike');
        return { kind: 'ilike', ...test, pattern: side() };
      },
      RLIKE: () => ({ kind: 'rlike', ...test, pattern: side() }),
      REGEXP: () => ({ kind: 'rlike', ...test, pattern: side() }),
    });
  }

  protected subquery(): Query {
    this.expect('(');
    const query = this.query();
    this.expect(')');
    return query;
  }

  private readonly operand = this.rule('operand', (): Expression => {
    const start = this.start();
    const value = this.OR<Expression>(this.operands);
    // Hive lets a constant do without the word INTERVAL: `d + 3 days`.
    const isInterval = (value.kind === 'number' || value.kind === 'string') && this.atIntervalUnit(1);
    const unit = this.provided(isInterval, this.intervalUnit);
    return unit ? { kind: 'interval', value, unit, span: this.spanFrom(start) } : value;
  });

  // Built once, since a long IN list comes through here for every value.
  private readonly operands = {
    ERR_MSG: 'an expression',
    DEF: [
      { ALT: () => numberLiteral(this.token(NumberToken)) },
      { ALT: () => this.stringLiteral() },
      { ALT: () => this.keywordLiteral() },
      { ALT: () => this.unary() },
      { GATE: () => this.atSubquery(), ALT: () => this.scalarSubquery() },
      { ALT: () => this.group() },
      { ALT: () => this.exists() },
      { ALT: () => this.caseExpression() },
      { ALT: () => this.cast() },
      { GATE: () => this.at('(', 2) && this.bracketHolds('AS', 2), ALT: () => this.tryCast() },
      { GATE: () => this.at('string', 2), ALT: () => this.dateTimeLiteral() },
      { GATE: () => this.atInterval(), ALT: () => this.interval() },
      { GATE: () => this.at('( word FROM', 2), ALT: () => this.extract() },
      { GATE: () => this.atCall(), ALT: () => this.callOrCast() },
      { IGNORE_AMBIGUITIES: true, ALT: () => this.currentTime() },
      { ALT: () => this.column() },
    ],
  };

  private column(): Expression {
    const name = this.identifier();
    return { kind: 'column', name, span: name.span };
  }

  private readonly stringLiteral = this.node<StringLiteral>('stringLiteral', () => {
    const doubleQuoted = this.LA(1).image.startsWith('"') || undefined;
    let value = '';
    this.AT_LEAST_ONE(() => {
      value += this.string();
    });
    return { kind: 'string', value, doubleQuoted };
  });

  private readonly keywordLiteral = this.node<Expression>('keywordLiteral', () => {
    const value = this.oneOf({ NULL: 'null', TRUE: true, FALSE: false });
    return value === 'null' ? { kind: 'null' } : { kind: 'boolean', value };
  });

  private readonly dateTimeLiteral = this.node<DateTimeLiteral>('dateTimeLiteral', () => {
    const kind = this.oneOf({ DATE: 'date', TIMESTAMP: 'timestamp', TIMESTAMPLOCALTZ: 'timestamplocaltz' });
    if (kind === 'timestamplocaltz') this.note('localTimeZone');
    return { kind, text: this.string() };
  });

  private currentTime(): Expression {
    const name = this.oneOf({ CURRENT_DATE: 'current_date', CURRENT_TIMESTAMP: 'current_timestamp' });
    return callNode(name, [], spanOf(this.LA(0)));
  }

  private readonly unary = this.node<UnaryExpression>('unary', () => {
    const operator = this.oneOf({ '-': '-', NOT: 'not', '!': 'not', '+': '+', '~': '~' });
    return {
      kind: 'unary',
      operator,
      operand: this.expression(operator === 'not' ? Precedence.not : Precedence.access),
    };
  });

  private readonly scalarSubquery = this.node<Expression>('scalarSubquery', () => ({
    kind: 'subquery',
    query: this.subquery(),
  }));

  private readonly exists = this.node<Expression>('exists', () => {
    this.expect('EXISTS');
    return this.either<Bare<Expression>>(
      this.bracketHolds('->', 1),
      () => this.existsCall(),
      () => ({ kind: 'exists', query: this.subquery() }),
    );
  });

  private group(): Expression {
    const start = this.start();
    const items = this.tuple(this.expression);
    return items.length > 1 ? callNode('struct', items, this.spanFrom(start)) : items[0];
  }

  private readonly caseExpression = this.node<CaseExpression>('caseExpression', () => {
    this.expect('CASE');
    const operand = this.provided(!this.offers('WHEN'), this.expression);
    const branch = (): CaseBranch => {
      this.expect('WHEN');
      const when = this.expression();
      this.expect('THEN');
      return { when, result: this.expression() };
    };
    const branches = [branch(), ...this.repeat('WHEN', branch)];
    const otherwise = this.after('ELSE', this.expression);
    this.expect('END');
    return { kind: 'case', operand, branches, otherwise };
  });

  private readonly cast = this.node<Cast>('cast', () => {
    this.expect('CAST');
    return { kind: 'cast', ...this.conversion() };
  });

  private readonly tryCast = this.node<Cast>('tryCast', () => {
    this.expect('TRY_CAST');
    this.note('tryCast');
    return { kind: 'tryCast', ...this.conversion() };
  });

  private conversion(): Pick<Cast, 'operand' | 'type'> {
    return this.parenthesised(() => {
      const operand = this.expression();
      this.expect('AS');
      return { operand, type: this.type() };
    });
  }

  private atIntervalUnit(distance: number): boolean {
    return Object.hasOwn(INTERVAL_UNITS, this.LA(distance).tokenType.name);
  }

  private atInterval(): boolean {
    return (
      this.at('string', 2) ||
      this.at('number', 2) ||
      this.at('(', 2) ||
      (this.at('- number', 2) && this.atIntervalUnit(4))
    );
  }

  private readonly intervalUnit = this.rule('intervalUnit', (): IntervalUnit => this.oneOf(INTERVAL_UNITS));

  private readonly interval = this.node<Expression>('interval', () => {
    this.expect('INTERVAL');
    const number = (): Expression => numberLiteral(this.token(NumberToken));
    const value = this.OR<Expression>([
      { ALT: number },
      { ALT: this.stringLiteral },
      { ALT: () => this.parenthesised(this.expression) },
      {
        ALT: () => {
          const start = this.start();
          this.expect('-');
          return { kind: 'unary', operator: '-', operand: number(), span: this.spanFrom(start) };
        },
      },
    ]);
    return { kind: 'interval', value, unit: this.intervalUnit() };
  });
}
