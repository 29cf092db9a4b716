import { accessors } from './access';
import { constructors } from './constructors';
import { collectionOperations } from './operations';

export const collectionFunctions = [...constructors, ...accessors, ...collectionOperations];
