import { HiveletError } from '../../errors';
import { LIMITS } from '../../errors/limits';
import { type Json, JsonNumber, type JsonObject } from './values';

/**
 * Both dialects are RFC 8259 with an addition. A file may hold NaN and Infinity. A function's argument may hold
 * raw control characters and unknown escapes, since Hive lets those through.
 */
type Dialect = 'file' | 'function';

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE, TAB, LINE_FEED, CARRIAGE_RETURN] = Buffer.from('"\\,: \t\n\r');
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('{}[]');
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORDS: readonly (readonly [string, Json])[] = Object.entries({ null: null, true: true, false: false });
const FILE_WORDS = [...WORDS, ...['NaN', 'Infinity', '-Infinity'].map((word) => [word, new JsonNumber(word)] as const)];
const ESCAPED_CONTROLS = new Map(Object.entries({ b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }));

/** A recursive descent over a text. Each method that reads something gives `undefined` if that is not JSON. */
export class JsonReader {
  private offset = 0;
  private readonly isLenient: boolean;

  constructor(
    private readonly text: string,
    dialect: Dialect,
  ) {
    this.isLenient = dialect === 'function';
  }

  value(depth = 0): Json | undefined {
    if (depth > LIMITS.nesting) {
      throw new HiveletError('limit', `JSON is nested more than ${LIMITS.nesting} deep, which is the limit`);
    }
    switch (this.peek()) {
      case QUOTE:
        return this.string();
      case OPEN_BRACE:
        return this.object(depth + 1);
      case OPEN_BRACKET:
        return this.array(depth + 1);
      default:
        return this.number() ?? this.word();
    }
  }

  isAtEnd(): boolean {
    return this.peek() < 0;
  }

  /** Passes white space, and gives the code of the next character, or -1 at the end. */
  private peek(): number {
    for (const { text } = this; this.offset < text.length; this.offset++) {
      const code = text.charCodeAt(this.offset);
      if (code > SPACE) return code;
      const isBlank = code === SPACE || code === TAB || code === LINE_FEED || code === CARRIAGE_RETURN;
      if (!isBlank && !this.isLenient) return code;
    }
    return -1;
  }

  private accept(mark: number): boolean {
    const isNext = this.peek() === mark;
    if (isNext) this.offset++;
    return isNext;
  }

  private object(depth: number): JsonObject | undefined {
    const members: JsonObject = new Map();
    this.offset++;
    if (this.accept(CLOSE_BRACE)) return members;
    do {
      const key = this.peek() === QUOTE ? this.string() : undefined;
      if (key === undefined || !this.accept(COLON)) return undefined;
      const value = this.value(depth);
      if (value === undefined) return undefined;
      members.set(key, value);
    } while (this.accept(COMMA));
    return this.accept(CLOSE_BRACE) ? members : undefined;
  }

  private array(depth: number): Json[] | undefined {
    const elements: Json[] = [];
    this.offset++;
    if (this.accept(CLOSE_BRACKET)) return elements;
    do {
      const element = this.value(depth);
      if (element === undefined) return undefined;
      elements.push(element);
    } while (this.accept(COMMA));
    return this.accept(CLOSE_BRACKET) ? elements : undefined;
  }

  private number(): JsonNumber | undefined {
    const start = this.offset;
    NUMBER.lastIndex = start;
    if (!NUMBER.test(this.text)) return undefined;
    this.offset = NUMBER.lastIndex;
    return new JsonNumber(this.text.slice(start, this.offset));
  }

  private word(): Json | undefined {
    const found = (this.isLenient ? WORDS : FILE_WORDS).find(([word]) => this.text.startsWith(word, this.offset));
    this.offset += found?.[0].length ?? 0;
    return found?.[1];
  }

  private string(): string | undefined {
    const { text } = this;
    const start = this.offset + 1;
    let isPlain = true;
    for (let end = start; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === QUOTE) {
        this.offset = end + 1;
        if (isPlain) return text.slice(start, end);
        return this.isLenient ? unescapeLeniently(text.slice(start, end)) : parseQuoted(text.slice(start - 1, end + 1));
      }
      if (code === BACKSLASH) end++;
      if (code === BACKSLASH || code < SPACE) isPlain = false;
    }
    return undefined;
  }
}

function parseQuoted(quoted: string): string | undefined {
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

/** A backslash before a character that has no meaning there is dropped. */
function unescapeLeniently(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, code: string | undefined, letter: string) =>
    code === undefined ? (ESCAPED_CONTROLS.get(letter) ?? letter) : String.fromCharCode(Number.parseInt(code, 16)),
  );
}
