// Which key of a JSON object stands for which column, or for which field of a struct.
import type { Json, JsonObject } from '../../text/json';
import { arrayOf, type DataType, type Field, mapOf, structOf } from '../../types';
import type { OpenxOptions } from '../spec';

/** Hears of a key that is none of the names, or that matches a name which an earlier key has matched. */
export type UnusedKeyListener = (key: string, isRepeat: boolean) => void;

/** Matches keys with names in any letter case, unless an OpenX table has other rules. */
export class KeyMatcher {
  /** Whether each key feeds one name at most. A mapping can send two names to one key. */
  readonly isOneToOne: boolean;
  private readonly places = new Map<string, number>();
  /** For each name, the place of the first name that has the same key. */
  private readonly sources: readonly number[];

  constructor(
    names: readonly string[],
    private readonly openx?: OpenxOptions,
  ) {
    this.sources = names.map((name, place) => {
      const key = this.normalised(openx?.mappings.get(name.toLowerCase()) ?? name.toLowerCase());
      if (!this.places.has(key)) this.places.set(key, place);
      return this.places.get(key) ?? place;
    });
    this.isOneToOne = this.places.size === names.length;
  }

  /** Has Hive's internal name for a column, such as `_col0`, stand for it too. */
  addInternalNames(indexes: readonly number[]): void {
    for (const [place, index] of indexes.entries()) {
      if (!this.places.has(`_col${index}`)) this.places.set(`_col${index}`, place);
    }
  }

  /** The place of the first name that the key stands for. */
  placeOf(key: string): number | undefined {
    return this.places.get(key) ?? this.places.get(this.normalised(key));
  }

  /** The value for each name. */
  pick(object: JsonObject, onUnusedKey: UnusedKeyListener): (Json | undefined)[] {
    const members = new Array<Json | undefined>(this.sources.length);
    for (const [key, value] of object) {
      const place = this.placeOf(key);
      if (place === undefined || members[place] !== undefined) onUnusedKey(key, place !== undefined);
      if (place !== undefined) members[place] = value;
    }
    return this.isOneToOne ? members : this.sources.map((source) => members[source]);
  }

  private normalised(key: string): string {
    const cased = this.openx?.caseSensitive ? key : key.toLowerCase();
    return this.openx?.dotsInKeys ? cased.replaceAll('.', '_') : cased;
  }
}

/** The fields under the keys that an OpenX table reads them from, at every depth, for writing. */
export function fieldsAsKeys(fields: readonly Field[], openx: OpenxOptions): Field[] {
  const renamed = (type: DataType): DataType => {
    if (type.kind === 'array') return arrayOf(renamed(type.element));
    if (type.kind === 'map') return mapOf(type.key, renamed(type.value));
    return type.kind === 'struct' ? structOf(fieldsAsKeys(type.fields, openx)) : type;
  };
  return fields.map(({ name, type }) => ({
    name: openx.mappings.get(name.toLowerCase()) ?? name.toLowerCase(),
    type: renamed(type),
  }));
}
