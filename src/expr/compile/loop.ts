import type { Allocator } from '../../memory';
import type { Vector } from '../../vectors';
import type { Batch } from '../../vectors/batch';

/** Fetches or computes one of the vectors that a loop reads. */
export type VectorSupplier = (batch: Batch, allocator: Allocator) => Vector;

let loopsCompiled = 0;

/**
 * The source of one loop over the rows of a batch, as it is being written. The row is `i`.
 * Every value and function is passed in through `constant`, so no text from a query ever becomes code.
 */
export class Loop {
  private readonly constants: unknown[] = [];
  private readonly setUp: string[] = [];
  private readonly body: string[] = [];
  private names = 0;

  name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  constant(value: unknown): string {
    return `k${this.constants.push(value) - 1}`;
  }

  /** Names the value of `code`, computed once for each batch. */
  hoist(prefix: string, code: string): string {
    const name = this.name(prefix);
    this.setUp.push(`const ${name} = ${code};`);
    return name;
  }

  /** Names a variable that lasts through the batch. */
  counter(): string {
    const name = this.name('count');
    this.setUp.push(`let ${name} = 0;`);
    return name;
  }

  line(code: string): void {
    this.body.push(code);
  }

  /** Names the value of `code` for this row. */
  local(prefix: string, code: string): string {
    const name = this.name(prefix);
    this.line(`let ${name} = ${code};`);
    return name;
  }

  block(head: string, write: () => void): void {
    this.line(`${head} {`);
    write();
    this.line('}');
  }

  compile<Result>(result: string): (batch: Batch, allocator: Allocator) => Result {
    // V8 shares type feedback between functions with the same source. The number keeps each loop's calls monomorphic.
    const source = `'use strict'; // ${loopsCompiled++}
      ${this.constants.map((_, index) => `const k${index} = constants[${index}];`).join('\n')}
      return function loop(batch, allocator) {
        const length = batch.length;
        ${this.setUp.join('\n')}
        for (let i = 0; i < length; i++) {
          ${this.body.join('\n')}
        }
        return ${result};
      };`;
    return new Function('constants', source)(this.constants);
  }
}
