import { HiveletError } from '../errors';

export interface Misfit {
  /** The `path` of the file. */
  readonly path: string;
  readonly column: string;
  /** The value, as the file spells it. */
  readonly text: string;
}

/** A value in a bare file that does not fit the type guessed for its column. The session widens the type and goes on. */
export class TypeMisfit extends HiveletError {
  constructor(
    readonly misfit: Misfit,
    message: string,
    details: HiveletError['details'] = {},
  ) {
    super('data', message, { hint: 'give the column a type with --types', ...details });
  }
}
