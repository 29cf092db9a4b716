import fc from 'fast-check';
import { alternativesOf, isUnion } from '../../src/types';
import { exact, fromNanoseconds, unionValue } from '../../src/types/values';

export const seeded = { seed: 20_240_325, numRuns: 60 };

const DAY_NANOS = 86_400n * 10n ** 9n;
const [FIRST_DAY, LAST_DAY] = [-719_162, 2_932_896];
const integers = (bits) => fc.bigInt(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n).map(exact);

export const awkwardText = fc.string({
  unit: fc.constantFrom(...'ab1 ,;|:\t\n\r"\'\\\x01\x02\x03é€😀'),
  maxLength: 12,
});

/** Values of a type that are not NULL. */
function presentValues(type) {
  switch (type.kind) {
    case 'boolean':
      return fc.boolean();
    case 'tinyint':
      return integers(8n);
    case 'smallint':
      return integers(16n);
    case 'int':
      return integers(32n);
    case 'bigint':
      return fc.oneof(integers(64n), integers(50n), integers(12n));
    case 'float':
      return fc.float();
    case 'double':
      return fc.oneof(
        fc.double(),
        fc.tuple(fc.integer(), fc.nat(8)).map(([digits, decimals]) => digits / 10 ** decimals),
      );
    case 'decimal': {
      const upTo = (digits) => fc.bigInt(1n - 10n ** BigInt(digits), 10n ** BigInt(digits) - 1n).map(exact);
      return fc.oneof(...[type.precision, 15, 2].map((digits) => upTo(Math.min(digits, type.precision))));
    }
    case 'date':
      return fc.integer({ min: FIRST_DAY, max: LAST_DAY });
    case 'timestamp':
      return fc
        .oneof(
          fc.bigInt(BigInt(FIRST_DAY) * DAY_NANOS, BigInt(LAST_DAY) * DAY_NANOS),
          integers(53n).map((micros) => BigInt(micros) * 1000n),
          fc.integer().map((seconds) => BigInt(seconds) * 10n ** 9n),
        )
        .map(fromNanoseconds);
    case 'binary':
      return fc.uint8Array({ minLength: 1 });
    case 'array':
      return fc.array(valuesOf(type.element), { maxLength: 3 });
    case 'map':
      return fc
        .array(fc.tuple(presentValues(type.key), valuesOf(type.value)), { maxLength: 3 })
        .map((entries) => new Map(entries));
    case 'struct':
      if (isUnion(type)) {
        const alternatives = alternativesOf(type);
        const holding = (inner, tag) => valuesOf(inner).map((value) => unionValue(alternatives.length, tag, value));
        return fc.oneof(...alternatives.map(holding));
      }
      return fc.tuple(...type.fields.map((field) => valuesOf(field.type)));
    default:
      return awkwardText;
  }
}

const valuesOf = (type) => fc.option(presentValues(type), { freq: 6 });

export function rowsOf(fields) {
  return fc.array(fc.tuple(...fields.map(({ type }) => valuesOf(type))), { minLength: 1, maxLength: 25 });
}

export const PRIMITIVES =
  'b:boolean,t:tinyint,sm:smallint,i:int,l:bigint,f:float,d:double,m:decimal(9,2),w:decimal(38,20),z:decimal(20,0),' +
  's:string,dt:date,ts:timestamp';
