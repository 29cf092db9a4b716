// Hive's `reflect` calls any static method of Java. There is no Java here, so the methods that scripts really call are
// written again in `methods.ts`, and any other is refused by name.
import { displayFormatter } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { isText, STRING } from '../../types';
import type { Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { bindSignatures, CallSite, scalar } from '../signature';
import { METHODS } from './methods';

const NO_JAVA = 'hivelet runs no Java: write the function in JavaScript, and pass it with --plugin';

function bindReflect(site: CallSite): ScalarBinding {
  site.arity(2, Infinity);
  const [className, method] = [0, 1].map((index) => {
    site.expect(index, isText, 'a name');
    return String(site.constant(index));
  });
  const name = `${className}.${method}`;
  const signatures = METHODS.get(name);
  if (!signatures) throw new HiveletError('unsupported', `the Java method ${name} is not supported`, { hint: NO_JAVA });
  const usage = `reflect('${className}', '${method}', ...)`;
  const { parameters, result, call } = bindSignatures(
    new CallSite(name, usage, site.args.slice(2), site.context),
    signatures,
  );
  const show = displayFormatter(result);
  return {
    parameters: [STRING, STRING, ...parameters],
    result: STRING,
    call(_class: string, _method: string, ...args: never[]): Value {
      const value = call(...args);
      return value === null ? null : show(value);
    },
  };
}

export const javaFunctions: readonly ScalarFunction[] = [
  scalar('reflect', {
    aliases: ['java_method'],
    usage: 'reflect(class, method, argument, ...)',
    doc: "The result, as text, of one of these static methods of Java: `URLDecoder.decode` and `URLEncoder.encode`; `UUID.randomUUID` and `nameUUIDFromBytes`; the common methods of `Math`; `String.valueOf`; and the hexadecimal digests of commons-codec's `DigestUtils`. A method that would throw gives NULL.",
    examples: [["reflect('java.net.URLDecoder', 'decode', 'a%2Fb+c', 'UTF-8')", 'a/b c']],
    volatile: true,
    replaceable: true,
    bind: bindReflect,
  }),
  scalar('reflect2', {
    usage: 'reflect2(value, method, argument, ...)',
    replaceable: true,
    bind(): never {
      throw new HiveletError('unsupported', 'reflect2 is not supported', { hint: NO_JAVA });
    },
  }),
];
