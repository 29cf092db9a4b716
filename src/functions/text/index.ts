// The functions of strings. A plain definition takes JavaScript strings, and a kernel works on a column's UTF-8 bytes.
import { printf } from '../printf';
import { buildingFunctions } from './building';
import { inFile } from './in-file';
import { like } from './like';
import { maskFunctions } from './masks';
import { measuringFunctions } from './measuring';
import { patternFunctions } from './patterns';
import { rewritingFunctions } from './rewriting';
import { sentences } from './sentences';
import { slicingFunctions } from './slicing';

export const textFunctions = [
  like,
  ...patternFunctions,
  ...slicingFunctions,
  ...measuringFunctions,
  ...buildingFunctions,
  ...rewritingFunctions,
  ...maskFunctions,
  printf,
  sentences,
  inFile,
];
