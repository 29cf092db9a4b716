import { textFormatter, textParser } from '../../../casts/text-forms';
import { refuse } from '../../../errors';
import { type Expr, type Literal, literal } from '../../../expr/expr';
import { foldConstants } from '../../../expr/fold';
import type { Literal as LiteralNode, NumberLiteral } from '../../../parser/ast';
import type { QueryContext } from '../../../settings';
import { parseInstant } from '../../../time/instants';
import { parseDate, parseTimestamp } from '../../../time/text';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  INSTANT,
  INT,
  MAX_PRECISION,
  SMALLINT,
  STRING,
  TIMESTAMP,
  TINYINT,
  VOID,
} from '../../../types';
import { parseDecimal } from '../../../types/decimal';

export function bindLiteral(node: LiteralNode): Literal {
  switch (node.kind) {
    case 'null':
      return literal(null, VOID);
    case 'boolean':
      return literal(node.value, BOOLEAN);
    case 'string':
      return literal(node.value, STRING);
    case 'number':
      return bindNumber(node);
    case 'date': {
      const days = /^[\d-]+$/.test(node.text) ? parseDate(node.text) : null;
      return literal(days ?? refuse(`'${node.text}' is not a date`, node.span, 'write yyyy-mm-dd'), DATE);
    }
    case 'timestamplocaltz': {
      const hint = 'write yyyy-mm-dd hh:mm:ss, and then a zone such as Europe/Paris or +01:00';
      return literal(parseInstant(node.text) ?? refuse(`'${node.text}' is not a timestamp`, node.span, hint), INSTANT);
    }
    case 'timestamp': {
      const hint = 'write yyyy-mm-dd hh:mm:ss';
      return literal(
        parseTimestamp(node.text) ?? refuse(`'${node.text}' is not a timestamp`, node.span, hint),
        TIMESTAMP,
      );
    }
  }
}

const SUFFIX_TYPES = { Y: TINYINT, S: SMALLINT, L: BIGINT };

/** A number is the first of INT, BIGINT, DECIMAL and DOUBLE that holds it. With an exponent it is a DOUBLE. */
function bindNumber({ text, suffix, span }: NumberLiteral): Literal {
  const isWhole = /^\d+$/.test(text);
  if (suffix === 'BD') return decimalLiteral(text) ?? literal(null, decimal(MAX_PRECISION, 0));
  if (suffix === 'D' || (!suffix && /e/i.test(text))) return literal(Number(text), DOUBLE);
  for (const type of suffix ? [SUFFIX_TYPES[suffix]] : [INT, BIGINT]) {
    const value = isWhole ? textParser(type)(text) : null;
    if (value !== null) return literal(value, type);
  }
  if (suffix) refuse(`${text} is not a ${SUFFIX_TYPES[suffix].kind}`, span);
  return decimalLiteral(text) ?? literal(Number(text), DOUBLE);
}

/** In arithmetic Hive types a constant DECIMAL by its value, whatever it was cast to. */
export function narrowedConstant(expr: Expr, context: QueryContext): Expr {
  if (expr.type.kind !== 'decimal') return expr;
  const folded = foldConstants(expr, context);
  if (folded.kind !== 'literal' || folded.value === null) return expr;
  return decimalLiteral(textFormatter(folded.type)(folded.value)) ?? expr;
}

/** Zeros at either end do not count towards the type: 1.50 is a `decimal(2,1)`. */
function decimalLiteral(text: string): Literal | undefined {
  const [mantissa, exponent = '0'] = text.toLowerCase().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return literal(0, decimal(1, 0));
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  const point = whole.length + Number(exponent);
  const wholeDigits = Math.max(point - first, 0);
  if (wholeDigits > MAX_PRECISION) return undefined;
  const scale = Math.min(Math.max(end - point, 0), MAX_PRECISION - wholeDigits);
  const type = decimal(wholeDigits + scale, scale);
  const value = parseDecimal(text, type);
  return value === null ? undefined : literal(value, type);
}
