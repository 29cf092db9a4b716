import { INT, isInteger, isText, STRING } from '../../types';
import { accepting, lenient } from '../signature';

/** A length or a position. Hive mostly refuses a BIGINT there, but every integer column of a bare file is one. */
export const COUNT = { ...accepting(isInteger, INT), saturates: true };

/** Any primitive, as text. */
export const PRINTED = lenient(STRING);

/** STRING, VARCHAR or CHAR, and not a number. */
export const TEXT = accepting(isText, STRING);
