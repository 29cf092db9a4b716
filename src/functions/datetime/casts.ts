import { localZone } from '../../time/zone';
import type { DataType } from '../../types';
import type { ScalarBinding } from '../definition';
import { castPattern } from './kernel-patterns';
import { inTimeSteps } from './time-steps';

/** The kernel of a cast from a DATE or a TIMESTAMP, if there is one. */
export function timeCastKernel(
  from: 'date' | 'timestamp',
  to: DataType,
  call: ScalarBinding['call'],
): ScalarBinding['vectorized'] {
  if (to.kind === 'date') return inTimeSteps(call, (steps, times) => steps.dates(times));
  if (to.kind === 'timestamp') return inTimeSteps(call, (steps, dates) => steps.join(steps.split(dates), to));
  if (to.kind === 'bigint' && from === 'timestamp')
    return inTimeSteps(call, (steps, times) => steps.join(steps.toInstant(steps.split(times), localZone), to));
  if (to.kind !== 'string') return undefined;
  const pattern = castPattern(from);
  return inTimeSteps(call, (steps, times) => steps.print(steps.split(times), pattern));
}
