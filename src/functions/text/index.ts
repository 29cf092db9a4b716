import { like } from './like';
import { slicingFunctions } from './slicing';
import { measuringFunctions } from './measuring';
import { buildingFunctions } from './building';

export const textFunctions = [like, ...slicingFunctions, ...measuringFunctions, ...buildingFunctions];
