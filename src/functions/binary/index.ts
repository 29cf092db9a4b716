import { digestFunctions } from './digests';
import { encodingFunctions } from './encodings';

export const binaryFunctions = [...encodingFunctions, ...digestFunctions];
