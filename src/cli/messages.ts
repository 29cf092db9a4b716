import type { HiveletError } from '../errors';
import { printable } from '../errors/wording';
import { STDERR, tell } from './output';
import { paletteFor } from './palette';

export async function reportError(error: HiveletError): Promise<void> {
  const [{ errorLines }, palette] = await Promise.all([import('./error-text'), paletteFor(STDERR)]);
  tell(`${errorLines(error, palette).join('\n')}\n`);
}

export function reportNotice(message: string): void {
  tell(`note: ${printable(message)}\n`);
}

export function reportBug(error: unknown): void {
  const trace = error instanceof Error ? error.stack : String(error);
  tell(`internal error: this is a bug in hivelet, not in your statement\n${trace}\n`);
}
