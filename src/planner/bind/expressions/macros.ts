import { castFunction } from '../../../casts';
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import type { Expr } from '../../../expr/expr';
import type { Call, QualifiedName } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { typeName } from '../../../types';
import { type Binder, createBinder, within } from '../binder';
import { type Clause, once } from '../clause';
import type { Environment, Macro } from '../environment';
import { Scope } from '../scope';
import { namesIn } from '../syntax';
import { bindExpression } from './expression';
import { bindArguments } from './names';

/** Inside its own body, a macro's name means the function that it hides. */
export function findMacro({ database, name }: QualifiedName, binder: Binder): Macro | undefined {
  return database || binder.expanding.includes(lower(name)) ? undefined : binder.environment.macros.get(lower(name));
}

export function bindMacro(node: Call, { parameters, body }: Macro, clause: Clause): Expr {
  const name = lower(node.name.name);
  const args = bindArguments(node.args, clause);
  if (args.length !== parameters.length) {
    refuse(`${name} takes ${counted(parameters.length, 'argument')}, not ${args.length}`, node.span);
  }
  const entries = parameters.map((parameter, i) => {
    if (!castFunction(args[i].type, parameter.type)) {
      refuse(
        `${name} needs ${typeName(parameter.type)} for ${parameter.name}, not ${typeName(args[i].type)}`,
        node.span,
      );
    }
    return { name: parameter.name, expr: once(castTo(args[i], parameter.type), clause) };
  });
  const binder = { ...clause.binder, expanding: [...clause.binder.expanding, name] };
  return within(`the macro ${name}`, node.span, () =>
    bindExpression(body, { binder, name: 'a macro', input: new Scope(entries) }),
  );
}

/** Refuses a macro that could not be called, or that leaves a parameter unused. */
export function checkMacro({ parameters, body }: Macro, environment: Environment): void {
  const binder = createBinder(environment);
  const input = Scope.of(parameters.map(({ name, type }) => binder.ids.create(name, type)));
  bindExpression(body, { binder, name: 'a macro', input });
  const used = namesIn(body);
  const unused = parameters.find(({ name }) => !used.has(name.toLowerCase()));
  if (unused) refuse(`the macro does not use its parameter ${unused.name}`, body.span);
}
