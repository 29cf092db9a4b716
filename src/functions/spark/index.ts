// Functions that Hive 2.3 lacks, and that scripts written for Spark lean on. They mean what they mean in Spark 3.5 with its
// default settings. The registry looks here last, so a statement that calls none of them does not load them.
import type { FunctionDefinition } from '../definition';
import { aggregates } from './aggregates';
import { arrayFunctions } from './arrays';
import { jsonConversions } from './json';
import { lambdaFunctions } from './lambdas';
import { mapFunctions } from './maps';
import { scalars } from './scalars';
import { sequence } from './sequence';
import { setFunctions } from './sets';
import { tryCast } from './try-cast';

export const sparkFunctions: readonly FunctionDefinition[] = [
  ...scalars,
  tryCast,
  ...aggregates,
  sequence,
  ...arrayFunctions,
  ...setFunctions,
  ...mapFunctions,
  ...lambdaFunctions,
  ...jsonConversions,
].map((definition) => ({ ...definition, dialect: 'spark' }));
