// The functions of bytes: encodings such as Base64, and digests such as MD5.
import { digestFunctions } from './digests';
import { encodingFunctions } from './encodings';

export const binaryFunctions = [...encodingFunctions, ...digestFunctions];
