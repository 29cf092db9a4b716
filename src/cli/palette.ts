import { type STDERR, type STDOUT, terminalAt } from './output';

export type Palette = Record<'red' | 'green' | 'yellow' | 'cyan' | 'bold' | 'dim', (text: string) => string>;

export const PLAIN: Palette = { red: String, green: String, yellow: String, cyan: String, bold: String, dim: String };

/** Colours for what is written to that descriptor: none unless it is a terminal that wants them. */
export async function paletteFor(descriptor: typeof STDOUT | typeof STDERR): Promise<Palette> {
  if (!terminalAt(descriptor)?.hasColors()) return PLAIN;
  const { Chalk } = await import('chalk');
  return new Chalk({ level: 1 });
}
