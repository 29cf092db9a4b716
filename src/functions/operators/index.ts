// An operator such as `+` or `NOT` is a function with a special syntax, so it is defined and bound like any other.
import type { ScalarFunction } from '../definition';
import { arithmeticOperators } from './arithmetic';
import { bitOperators } from './bits';
import { conditionalFunctions } from './conditional';
import { intervalConstructors } from './intervals';
import { logicalOperators } from './logic';

export const operators: readonly ScalarFunction[] = [
  ...arithmeticOperators,
  ...bitOperators,
  ...logicalOperators,
  ...conditionalFunctions,
  ...intervalConstructors,
];
