import type { ScalarFunction } from '../definition';
import { elementaryFunctions } from './elementary';
import { rand } from './random';
import { roundingFunctions } from './rounding';
import { spellingFunctions } from './spelling';

export const mathFunctions: readonly ScalarFunction[] = [
  ...elementaryFunctions,
  ...roundingFunctions,
  ...spellingFunctions,
  rand,
];
