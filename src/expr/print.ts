import { displayFormatter } from '../casts/text-forms';
import { isComplex, isText, typeName } from '../types';
import { type Column, type Expr, type Literal, literal } from './expr';

const INFIX = new Set(['+', '-', '*', '/', '%', 'div', '&', '|', '^', 'like', 'rlike']);
const SUFFIXES = new Map([
  ['isnull', 'is null'],
  ['isnotnull', 'is not null'],
]);

/** An expression as SQL, for people. Implicit casts are left out, as the query left them out. */
export function printExpr(root: Expr, nameOf: (column: Column) => string = ({ name }) => name): string {
  const list = (exprs: readonly Expr[]): string => exprs.map((expr) => print(expr, false)).join(', ');

  function print(expr: Expr, isOperand: boolean): string {
    const operation = (...parts: string[]): string => (isOperand ? `(${parts.join(' ')})` : parts.join(' '));
    const operand = (arg: Expr): string => print(arg, true);
    switch (expr.kind) {
      case 'column':
        return nameOf(expr);
      case 'literal':
        return printLiteral(expr);
      case 'cast':
        return expr.implicit ? print(expr.args[0], isOperand) : `cast(${list(expr.args)} as ${typeName(expr.type)})`;
      case 'comparison':
        return operation(expr.args.map((arg) => print(arg, !isArithmetic(arg))).join(` ${expr.operator} `));
      case 'and':
      case 'or':
        return operation(
          expr.args.map((arg) => print(arg, arg.kind === 'and' || arg.kind === 'or')).join(` ${expr.kind} `),
        );
      case 'in':
        return operation(
          operand(expr.args[0]),
          `in (${list(expr.values.map((value) => literal(value, expr.args[0].type)))})`,
        );
      case 'coalesce':
        return expr.implicit ? print(expr.args[0], isOperand) : `coalesce(${list(expr.args)})`;
      case 'case': {
        const wordAt = (index: number): string =>
          index % 2 ? 'then' : index === expr.args.length - 1 ? 'else' : 'when';
        return `case ${expr.args.map((arg, index) => `${wordAt(index)} ${print(arg, false)}`).join(' ')} end`;
      }
      case 'iteration':
        return `${expr.name}(${list(expr.args)})`;
      case 'lambda': {
        const names = expr.parameters.map(({ name }) => name).join(', ');
        return `${expr.parameters.length > 1 ? `(${names})` : names} -> ${list(expr.args)}`;
      }
      case 'parameter':
        return expr.name;
      case 'call': {
        const { name, args } = expr;
        const [first, second] = args;
        if (INFIX.has(name) && args.length === 2) return operation(operand(first), name, operand(second));
        if (SUFFIXES.has(name)) return operation(operand(first), SUFFIXES.get(name) as string);
        if (name === 'not') return operation('not', operand(first));
        if (name === 'negative') return operation(`-${operand(first)}`);
        if (name === 'try cast') return `try_cast(${list([first])} as ${typeName(expr.type)})`;
        if (name === 'from_json' && second?.type === expr.type)
          return `from_json(${list([first])}, '${typeName(expr.type)}')`;
        if (name === 'index') return `${operand(first)}[${list([second])}]`;
        if (name === 'getfield' && second.kind === 'literal') return `${operand(first)}.${second.value}`;
        return `${name}(${list(args)})`;
      }
    }
  }
  return print(root, false);
}

function isArithmetic(expr: Expr): boolean {
  if (expr.kind === 'cast') return isArithmetic(expr.args[0]);
  return expr.kind === 'call' && ['+', '-', '*', '/', '%'].includes(expr.name);
}

function printLiteral({ value, type }: Literal): string {
  if (value === null) return 'null';
  const text = displayFormatter(type)(value);
  if (isComplex(type)) return text;
  const quoted = `'${text.replace(/['\\]/g, '\\$&')}'`;
  if (isText(type) || type.kind === 'binary') return quoted;
  return /date|timestamp|interval/.test(type.kind) ? `${type.kind} ${quoted}` : text;
}
