export type Json = null | boolean | string | JsonNumber | Json[] | JsonObject;

/** Of two members with one key, the later value is kept. */
export type JsonObject = Map<string, Json>;

/** A number as it was written, with any count of digits. */
export class JsonNumber {
  constructor(readonly text: string) {}
}
