import { basicAggregates } from './basic';
import { collectingAggregates } from './collect';
import { distributionAggregates } from './distribution';
import { ngramAggregates } from './ngrams';
import { statisticalAggregates } from './statistics';

export const aggregateFunctions = [
  ...basicAggregates,
  ...collectingAggregates,
  ...statisticalAggregates,
  ...distributionAggregates,
  ...ngramAggregates,
];
