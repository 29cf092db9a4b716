import { HiveletError } from '../errors';
import { LIMITS } from '../errors/limits';
import { KEYWORDS } from '../parser';

const MAX_NAME_LENGTH = 128;

/** What GetInfo answers. The codes are ODBC's. Tools choose their dialect by the name and version of the DBMS. */
export function infoValue(code: number, user: string): object {
  const answers: Record<number, string | number> = {
    13: 'hivelet', // server name
    14: '\\', // escape in search patterns
    17: 'Apache Hive', // DBMS name
    18: '2.3.9', // DBMS version
    29: '`', // identifier quote
    30: MAX_NAME_LENGTH, // of a column
    32: MAX_NAME_LENGTH, // of a schema
    35: MAX_NAME_LENGTH, // of a table
    47: user,
    105: LIMITS.statementBytes,
    10006: KEYWORDS.join(','),
  };
  const value = answers[code];
  if (value === undefined) throw new HiveletError('unsupported', `information of type ${code} is not supported`);
  return typeof value === 'string' ? { stringValue: value } : { lenValue: value };
}
