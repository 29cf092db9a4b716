// The functions of numbers. Where Java and JavaScript differ, as in rounding and random numbers, these follow Java.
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
