import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { formatDouble } from '../../text/numbers';

/** A number stays text until it is printed: 1.0 is not 1, and an integer may have any number of digits. */
class JsonNumber {
  constructor(private readonly text: string) {}

  toString(): string {
    return /[.eE]/.test(this.text) ? formatDouble(Number(this.text)) : this.text.replace(/^-0$/, '0');
  }
}

export type Json = null | boolean | string | JsonNumber | Json[] | Map<string, Json>;

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORDS = [true, false, null];
const ESCAPES = new Map(Object.entries({ b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }));
const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20];

/**
 * Reads JSON as Hive's Jackson does, which `JSON.parse` cannot: keys keep their order, numbers their form, and a string
 * may hold raw control characters and unknown escapes. Each method gives `undefined` for text that is not JSON.
 */
class Reader {
  private at = 0;

  constructor(private readonly text: string) {}

  value(depth: number): Json | undefined {
    if (depth > LIMITS.nesting) {
      throw new HiveletError('limit', `a JSON value nests deeper than the limit of ${LIMITS.nesting}`);
    }
    if (this.skip('"')) return this.string();
    if (this.skip('{')) return this.object(depth + 1);
    if (this.skip('[')) return this.array(depth + 1);
    NUMBER.lastIndex = this.at;
    if (!NUMBER.test(this.text)) return this.word();
    const digits = this.text.slice(this.at, NUMBER.lastIndex);
    this.at = NUMBER.lastIndex;
    return new JsonNumber(digits);
  }

  private word(): Json | undefined {
    const word = WORDS.find((candidate) => this.text.startsWith(String(candidate), this.at));
    if (word !== undefined) this.at += String(word).length;
    return word;
  }

  /** Passes white space, and then the mark if it is next. */
  private skip(mark: string): boolean {
    const { text } = this;
    while (this.at < text.length && text.charCodeAt(this.at) <= SPACE) this.at++;
    const found = this.at < text.length && text.charCodeAt(this.at) === mark.charCodeAt(0);
    if (found) this.at++;
    return found;
  }

  private object(depth: number): Json | undefined {
    const members = new Map<string, Json>();
    if (this.skip('}')) return members;
    do {
      const key = this.skip('"') ? this.string() : undefined;
      const value = this.skip(':') ? this.value(depth) : undefined;
      if (key === undefined || value === undefined) return undefined;
      members.set(key, value);
    } while (this.skip(','));
    return this.skip('}') ? members : undefined;
  }

  private array(depth: number): Json | undefined {
    const elements: Json[] = [];
    if (this.skip(']')) return elements;
    do {
      const element = this.value(depth);
      if (element === undefined) return undefined;
      elements.push(element);
    } while (this.skip(','));
    return this.skip(']') ? elements : undefined;
  }

  private string(): string | undefined {
    const { text, at: start } = this;
    let escapes = false;
    for (let end = start; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === QUOTE) {
        this.at = end + 1;
        return escapes ? unescaped(text.slice(start, end)) : text.slice(start, end);
      }
      if (code !== BACKSLASH) continue;
      escapes = true;
      end++;
    }
    return undefined;
  }
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, code: string | undefined, letter: string) =>
    code === undefined ? (ESCAPES.get(letter) ?? letter) : String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** The value that the text starts with. Hive ignores whatever follows it. */
export function parseJson(text: string): Json | undefined {
  return new Reader(text).value(0);
}

function serialize(json: Json): string {
  if (typeof json === 'string') return JSON.stringify(json);
  if (Array.isArray(json)) return `[${json.map(serialize).join(',')}]`;
  if (!(json instanceof Map)) return String(json);
  return `{${Array.from(json, ([key, value]) => `${JSON.stringify(key)}:${serialize(value)}`).join(',')}}`;
}

/** A JSON value as a SQL STRING: a string without its quotes, and anything else as JSON. */
export function jsonToText(json: Json | undefined): string | null {
  if (json === null || json === undefined) return null;
  return typeof json === 'string' ? json : serialize(json);
}
