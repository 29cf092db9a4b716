import { basicAggregates } from './basic';

export const aggregateFunctions = [...basicAggregates];
