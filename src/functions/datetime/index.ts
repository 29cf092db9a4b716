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
