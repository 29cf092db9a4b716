import type { FileFormat } from './format';
import type { FormatSpec } from './spec';

export async function formatFor(_spec: FormatSpec): Promise<FileFormat> {
  throw new Error('not written yet');
}
