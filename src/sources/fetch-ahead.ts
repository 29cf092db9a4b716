import { formatOfSpec } from '../formats/registry';
import type { InputFile } from '../formats/spec';
import { CONCURRENT_REQUESTS } from '../storage/concurrency';
import { endRangesOf } from '../storage/reading';
import { fetchAhead } from '../storage/s3/read-ahead';

/** A scan starts by reading its files' ends. Those of the first remote ones travel while the engine gets ready. */
export function fetchEndsAhead(files: readonly InputFile[]): void {
  for (const file of files.slice(0, CONCURRENT_REQUESTS)) {
    if (!file.remote || file.size === 0) continue;
    const [head, tail] = endRangesOf(file.size);
    fetchAhead(file, formatOfSpec(file.format).recognisesEnd ? [tail] : [head, tail]);
  }
}
