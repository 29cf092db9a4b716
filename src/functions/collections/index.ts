// The functions of arrays, maps and structs. Their kernels point into a column's child vectors, and so copy little.
import { accessors } from './access';
import { constructors } from './constructors';
import { collectionOperations } from './operations';

export const collectionFunctions = [...constructors, ...accessors, ...collectionOperations];
