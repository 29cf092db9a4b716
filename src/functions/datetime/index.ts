// The functions of dates and timestamps. They apply Hive's rules for arguments to the calendar in `src/time`.
import type { ScalarFunction } from '../definition';
import { calendarFunctions } from './calendar';
import { fieldFunctions } from './fields';
import { instantFunctions } from './instants';
import { truncationFunctions } from './truncation';

export const datetimeFunctions: readonly ScalarFunction[] = [
  ...fieldFunctions,
  ...calendarFunctions,
  ...truncationFunctions,
  ...instantFunctions,
];
