// The functions that pick a part out of text that has a structure of its own: JSON, URLs and XML.
import { jsonFunctions } from './json';
import { urlFunctions } from './url';
import { xpathFunctions } from './xpath';

export const documentFunctions = [...jsonFunctions, ...urlFunctions, ...xpathFunctions];
