import { jsonFunctions } from './json';
import { urlFunctions } from './url';
import { xpathFunctions } from './xpath';

export const documentFunctions = [...jsonFunctions, ...urlFunctions, ...xpathFunctions];
