import type { QueryContext } from '../../settings';
import type { Value } from '../../types/values';
import type { Cast } from '../expr';
import { converterOf } from '../semantics';

export interface CompileEnvironment {
  readonly context: QueryContext;
  notice(topic: string, rank: number, message: () => string): void;
}

/** The cast's code. If it is of a bare file's text, it tells the user of the first value that does not convert. */
export function noticingConverter(cast: Cast, environment: CompileEnvironment): (value: never) => Value {
  const convert = converterOf(cast);
  const { watched, type } = cast;
  if (watched === undefined) return convert;
  return (text) => {
    const value = convert(text);
    if (value === null && text !== '') {
      const message = (): string =>
        `column ${watched} is used as ${type.kind}, so text such as '${text}' counts as NULL`;
      environment.notice(`text in ${watched}`, 0, message);
    }
    return value;
  };
}
