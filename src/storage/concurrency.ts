/** So many requests at once hide a remote store's delay, and are far fewer than it throttles at. */
export const CONCURRENT_REQUESTS = 32;

/** As `map`, with up to `limit` items under way. If several fail, the error is that of the first in order. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  action: (item: Item) => Promise<Result>,
  limit: number = CONCURRENT_REQUESTS,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  let next = 0;
  const failures = new Map<number, unknown>();
  const work = async (): Promise<void> => {
    while (next < items.length && failures.size === 0) {
      const index = next++;
      try {
        results[index] = await action(items[index]);
      } catch (error) {
        failures.set(index, error);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, work));
  if (failures.size > 0) throw failures.get(Math.min(...failures.keys()));
  return results;
}
