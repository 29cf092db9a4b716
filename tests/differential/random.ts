import { createHash } from 'node:crypto';

/** Choices that a seed repeats on every machine. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  below(count: number): number {
    return (
      createHash('md5')
        .update(`${this.seed}/${this.draws++}`)
        .digest()
        .readUInt32LE() % count
    );
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  digits(count: number): string {
    return this.several(count, count, (index) => (index === 0 ? 1 + this.below(9) : this.below(10))).join('');
  }
}
