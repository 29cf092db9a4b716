// Finds the SQL in a shell script without running it. The script is read as a flat list of commands: every branch
// counts, and a variable has the value that was last written for it. What only a run could tell becomes a `{{ template }}`.

/** Text put together from parts of a file, with the offset that each character came from. */
export interface TracedText {
  text: string;
  readonly origins: number[];
}

const CLIENT = /(^|\/)(hive|beeline|spark-sql)$|^\{\{ \w*(hive|beeline)\w* \}\}$/i;
const ASSIGNMENT = /^(\w+)(\+?)=/;
const HERE_DOCUMENT = /<<-?[ \t]*(['"\\]?)([A-Za-z_]\w*)['"]?/y;
const VARIABLE = /\$(?:(\d|[@*#?$!]|[A-Za-z_]\w*)|\{[#!]?(\w*)([^}]*)\})/y;
const ARITHMETIC = /\$\(\([^()]*\)\)/y;
const CAT = /\$\(\s*cat\s*(?=<<)/y;
/** A script can double a variable on every line. */
const MAX_VALUE_LENGTH = 2 ** 20;

/** The SQL of each `hive -e`, `beeline -e` and `hive <<END`. */
export function sqlInShellScript(source: string): TracedText[] {
  return new ShellReader(source).read();
}

const emptyText = (): TracedText => ({ text: '', origins: [] });

function append(target: TracedText, text: string, originOf: (index: number) => number): void {
  target.text += text;
  for (let i = 0; i < text.length; i++) target.origins.push(originOf(i));
}

class ShellReader {
  private at = 0;
  private readonly variables = new Map<string, TracedText>();
  private readonly found: TracedText[] = [];

  constructor(private readonly source: string) {}

  read(): TracedText[] {
    this.commands();
    return this.found;
  }

  /** Reads commands up to the end of the script, or to the `closer` of a substitution. */
  private commands(closer?: string): void {
    const { source } = this;
    let words: TracedText[] = [];
    let input: TracedText | undefined;
    let depth = 0;
    while (this.at < source.length && (source[this.at] !== closer || depth > 0)) {
      const char = source[this.at];
      if (char === '#') this.at = this.endOfLine();
      else if (/^\\\r?\n/.test(source.slice(this.at, this.at + 3))) this.at = this.endOfLine() + 1;
      else if (source.startsWith('<<<', this.at)) this.at += 3;
      else if (this.match(HERE_DOCUMENT)) input = this.hereDocument();
      else if (/[\n;&|()]/.test(char)) {
        this.command(words, input);
        [words, input] = [[], undefined];
        depth = Math.max(0, depth + Number(char === '(') - Number(char === ')'));
        this.at++;
      } else if (/[\s<>]/.test(char)) this.at++;
      else words.push(this.word(closer));
    }
    this.command(words, input);
    this.at++;
  }

  private command(words: readonly TracedText[], input?: TracedText): void {
    for (const word of words) {
      const [prefix, name, adds] = ASSIGNMENT.exec(word.text) ?? [];
      if (prefix) this.assign(name as string, word, prefix.length, adds === '+');
      else if (!/^(export|local|readonly|declare|then|else|do|\{|-\w)$/.test(word.text)) break;
    }
    const client = words.findIndex(({ text }) => CLIENT.test(text.replace(/^(\S+)\s+-.*/s, '$1')));
    if (client < 0 || /^(echo|printf)$/.test(words[0].text)) return;
    const given = words.filter((_, i) => i > client + 1 && words[i - 1].text === '-e');
    this.found.push(...given, ...(input ? [input] : []));
  }

  private assign(name: string, word: TracedText, start: number, adds: boolean): void {
    const before = (adds && this.variables.get(name)) || emptyText();
    const text = before.text + word.text.slice(start);
    // An empty value is nearly always a default, which the caller or a later line replaces.
    if (text === '' || text.length > MAX_VALUE_LENGTH) this.variables.delete(name);
    else this.variables.set(name, { text, origins: before.origins.concat(word.origins.slice(start)) });
  }

  private word(closer?: string): TracedText {
    const word = emptyText();
    for (let char = this.source[this.at]; char && char !== closer && !/[\s;&|()<>]/.test(char); ) {
      if (char === "'" || char === '"') {
        this.at++;
        while (this.at < this.source.length && this.source[this.at] !== char) {
          if (char === '"') this.expand(word, /[$`"\\]/);
          else this.copy(word);
        }
        this.at++;
      } else this.expand(word, /./);
      char = this.source[this.at];
    }
    return word;
  }

  private copy(target: TracedText): void {
    append(target, this.source[this.at] ?? '', () => this.at);
    this.at++;
  }

  /** Reads one character, escape, variable or substitution. */
  private expand(target: TracedText, escapable: RegExp): void {
    const { source, at } = this;
    const variable = this.match(VARIABLE);
    if (variable) {
      const name = variable[1] ?? variable[2];
      const value = variable[3] ? undefined : this.variables.get(name);
      if (value) append(target, value.text, (i) => value.origins[i]);
      else append(target, `{{ ${name} }}`, () => at);
      this.at += variable[0].length;
    } else if (source[at] === '`' || source.startsWith('$(', at)) {
      this.substitute(target);
    } else if (source.startsWith('\\\n', at)) {
      this.at += 2;
    } else {
      if (source[at] === '\\' && escapable.test(source[at + 1] ?? '')) this.at++;
      this.copy(target);
    }
  }

  private substitute(target: TracedText): void {
    const { source, at } = this;
    const arithmetic = this.match(ARITHMETIC);
    if (arithmetic) {
      this.at += arithmetic[0].length;
      append(target, '{{ number }}', () => at);
      return;
    }
    const cat = this.match(CAT);
    this.at += cat?.[0].length ?? (source[at] === '`' ? 1 : 2);
    const document = cat && this.match(HERE_DOCUMENT) ? this.hereDocument() : undefined;
    this.commands(source[at] === '`' ? '`' : ')');
    append(target, document?.text ?? '{{ output }}', (i) => document?.origins[i] ?? at);
  }

  private hereDocument(): TracedText {
    const [, quote, marker] = this.match(HERE_DOCUMENT) as RegExpExecArray;
    this.at = this.endOfLine() + 1;
    const length = this.source.slice(this.at).search(new RegExp(`^\\s*${marker}\\r?$`, 'm'));
    const end = length < 0 ? this.source.length : this.at + length;
    const document = emptyText();
    while (this.at < end) {
      if (quote) this.copy(document);
      else this.expand(document, /[$`\\]/);
    }
    this.at = length < 0 ? end : this.source.indexOf(marker, end) + marker.length;
    return document;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source);
  }

  private endOfLine(): number {
    const end = this.source.indexOf('\n', this.at);
    return end < 0 ? this.source.length : end;
  }
}
