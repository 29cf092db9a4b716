import { buildingFunctions } from './building';
import { like } from './like';
import { measuringFunctions } from './measuring';
import { slicingFunctions } from './slicing';

export const textFunctions = [like, ...slicingFunctions, ...measuringFunctions, ...buildingFunctions];
