// An aggregate is defined as a **fold**: a state that takes in rows, can be merged with another, and is finished into a
// result. The common ones also have an **accumulator**, which keeps the states of all groups in vectors.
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
