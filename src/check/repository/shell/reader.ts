// Reads a shell script as a flat list of commands, without running it. Every branch counts, and a variable has the value
// that was last written for it. What only a run could tell becomes a `{{ template }}`.
import { append, concatenated, emptyText, sliced, type TracedText, textAt } from './traced-text';

export interface ShellWord extends TracedText {
  /** If the word is one variable, the values that earlier branches of an `if` or a `case` gave it. */
  readonly alternatives?: readonly TracedText[];
  /** If the word names a file that the script has written, what it wrote. */
  readonly contents?: TracedText;
}

export interface ShellCommand {
  /** Without the assignments and keywords before the program's name, and without redirections. */
  readonly words: readonly ShellWord[];
  /** Its standard input, where the script spells that out. */
  readonly input?: TracedText;
  /** The function that it is in. */
  readonly functionName?: string;
  /** It is in a script that this one sources. */
  readonly isBorrowed?: boolean;
}

/** Gives the text of a script that is sourced by this path, if the repository has it. */
export type ShellLibrary = (path: string) => string | undefined;

interface Variable {
  readonly value: TracedText;
  /** The values that it had before, and that nothing read. */
  readonly alternatives: readonly TracedText[];
  wasRead: boolean;
}

const ASSIGNMENT = /^(\w+)(\+?)=/;
const KEYWORD = /^(export|local|readonly|declare|if|elif|while|until|then|else|do|[{!]|-\w)$/;
const FUNCTION = /function\s+([\w-]+)(?:\s*\(\))?|([\w-]+)\s*\(\)/y;
const CONTINUATION = /\\\r?\n/y;
const HERE_STRING = /<<<[ \t]*/y;
const HERE_DOCUMENT = /<<-?[ \t]*(['"\\]?)([A-Za-z_!][\w!]*)['"]?/y;
const TO_FILE = />>?(?![&(])[ \t]*/y;
const REDIRECTION = /[\d&]?(?:>>?|<)&?[ \t]*/y;
const VARIABLE = /\$(?:(\d|[@*#?$!]|[A-Za-z_]\w*)|\{([#!]?)(\w*)((?:[^{}]|\{[^{}]*\})*)\})/y;
const LONE_VARIABLE = /^("?)\$\{?(\w+)\}?\1$/;
const ARITHMETIC = /\$\(\((?:[^()]|\([^()]*\))*\)\)/y;
/** A script can double a variable on every line. */
const MAX_VALUE_LENGTH = 2 ** 20;
const MAX_ALTERNATIVES = 100;
const MAX_NESTING = 100;

export function commandsOf(source: string, library?: ShellLibrary): ShellCommand[] {
  const reader = new ShellReader(source, library);
  reader.readCommands();
  return reader.commands;
}

class ShellReader {
  readonly commands: ShellCommand[] = [];
  private offset = 0;
  private nesting = 0;
  private functionName: string | undefined;
  private openBraces = 0;
  private readonly files = new Map<string, TracedText>();
  /** Where the script goes on after this line, if here-documents follow it. */
  private afterDocuments: number | undefined;
  private readonly variables = new Map<string, Variable>();

  constructor(
    private readonly source: string,
    private readonly library?: ShellLibrary,
  ) {}

  /** Reads up to the end of the script, or to the `closer` of a substitution. It gives what the last command prints. */
  readCommands(closer?: string): TracedText | undefined {
    const { source } = this;
    let words: ShellWord[] = [];
    let input: TracedText | undefined;
    let output: TracedText | undefined;
    let parentheses = 0;
    let target: { readonly path: string; readonly appends: boolean } | undefined;
    while (this.offset < source.length && (source[this.offset] !== closer || parentheses > 0)) {
      const start = this.offset;
      const char = source[start];
      const definition = words.length === 0 && this.take(FUNCTION);
      if (definition) [this.functionName, this.openBraces] = [definition[1] ?? definition[2], 0];
      else if (char === '#') this.offset = this.endOfLine();
      else if (this.take(CONTINUATION)) continue;
      else if (this.take(HERE_STRING)) input = this.readWord(closer);
      else if (source.startsWith('<<', this.offset)) input = this.readHereDocument();
      else if (this.take(TO_FILE))
        target = { appends: source.startsWith('>>', start), path: this.readWord(closer).text };
      else if (this.take(REDIRECTION)) this.readWord(closer);
      else if (/[\n;&|()]/.test(char)) {
        if (words.length > 0) {
          output = this.finishCommand(words, input);
          if (target) this.write(target.path, output, target.appends);
          target = undefined;
          [words, input] = [[], char === '|' && source[this.offset + 1] !== '|' ? output : undefined];
        }
        parentheses = Math.max(0, parentheses + Number(char === '(') - Number(char === ')'));
        this.offset = (char === '\n' && this.afterDocuments) || this.offset + 1;
        if (char === '\n') this.afterDocuments = undefined;
      } else if (/\s/.test(char)) this.offset++;
      else words.push(...this.readFields(closer));
    }
    this.offset++;
    return words.length > 0 ? this.finishCommand(words, input) : output;
  }

  /** Records a command, and gives what it prints if that is plain to see. */
  private finishCommand(written: readonly ShellWord[], input?: TracedText): TracedText | undefined {
    this.openBraces += written.filter(({ text }) => text === '{').length;
    if (written[0].text === '}' && --this.openBraces <= 0) this.functionName = undefined;
    const start = written.findIndex(({ text }) => !ASSIGNMENT.test(text) && !KEYWORD.test(text));
    for (const word of start < 0 ? written : written.slice(0, start)) {
      const [prefix, name, adds] = ASSIGNMENT.exec(word.text) ?? [];
      if (prefix) this.assign(name, sliced(word, prefix.length), adds === '+');
    }
    if (start < 0) return undefined;
    const words = written.slice(start).map((word) => ({ ...word, contents: this.files.get(word.text) }));
    const [program, ...operands] = words.filter(({ text }, i) => i === 0 || !/^-\w+$/.test(text));
    if (program.text === 'for') this.variables.delete(operands[0]?.text);
    if (program.text === 'read') this.assign(operands.at(-1)?.text ?? '', input ?? emptyText());
    if (/^(\.|source)$/.test(program.text) && operands.length > 0) this.borrow(operands[0]);
    this.commands.push({ words, input, functionName: this.functionName });
    if (program.text === 'cat' && operands.length === 0) return input;
    return program.text === 'echo' && operands.length === 1 ? operands[0] : undefined;
  }

  /** Once a part of a file is not plain to see, nothing that is added makes it so. */
  private write(path: string, text: TracedText | undefined, appends: boolean): void {
    const before = appends ? this.files.get(path) : emptyText();
    if (text && before && before.text.length < MAX_VALUE_LENGTH)
      this.files.set(path, concatenated([before, text, '\n']));
    else this.files.delete(path);
  }

  /** Takes over the variables and functions of a sourced script. Their text counts as written where it is sourced. */
  private borrow(path: TracedText): void {
    const source = this.library?.(path.text);
    if (source === undefined) return;
    const reader = new ShellReader(source);
    reader.readCommands();
    const here = ({ text }: TracedText): TracedText => textAt(text, path.origins[0]);
    for (const [name, { value, alternatives }] of reader.variables) {
      // A value that depends on a branch, such as the database of each environment, is not known.
      if (alternatives.length > 0) this.variables.delete(name);
      else this.variables.set(name, { value: here(value), alternatives, wasRead: true });
    }
    for (const { words, input, functionName } of reader.commands) {
      this.commands.push({ words: words.map(here), input: input && here(input), functionName, isBorrowed: true });
    }
  }

  private assign(name: string, given: TracedText, adds = false): void {
    const old = this.variables.get(name);
    const value = adds ? sliced(old?.value ?? emptyText(), 0) : emptyText();
    append(value, given);
    const alternatives = old && !old.wasRead && !adds ? [...old.alternatives, old.value].slice(-MAX_ALTERNATIVES) : [];
    // An empty value is nearly always a default, which the caller or a later line replaces.
    if (value.text === '' || value.text.length > MAX_VALUE_LENGTH) this.variables.delete(name);
    else this.variables.set(name, { value, alternatives, wasRead: false });
  }

  /** Reads a word. As in the shell, a variable with no quotes around it may hold several. */
  private readFields(closer?: string): ShellWord[] {
    const start = this.offset;
    const word = this.readWord(closer);
    const [, quote, name] = LONE_VARIABLE.exec(this.source.slice(start, this.offset)) ?? [];
    if (!name) return [word];
    if (quote) return [{ ...word, alternatives: this.variables.get(name)?.alternatives }];
    const fields = [...word.text.matchAll(/(?:\{\{.*?\}\}|\S)+/g)];
    return fields.map(({ 0: field, index }) => sliced(word, index, index + field.length));
  }

  private readWord(closer?: string): TracedText {
    const { source } = this;
    const word = emptyText();
    while (this.offset < source.length && source[this.offset] !== closer && !/[\s;&|()<>]/.test(source[this.offset])) {
      const [opening] = this.take(/\$?'|"/y) ?? [];
      if (!opening) {
        this.expand(word, /./);
        continue;
      }
      while (this.offset < source.length && source[this.offset] !== opening.at(-1)) {
        const escaped = opening === "$'" && this.take(/\\(.)/y)?.[1];
        if (escaped) append(word, textAt({ n: '\n', t: '\t' }[escaped] ?? escaped, this.offset - 1));
        else if (opening === '"') this.expand(word, /[$`"\\]/);
        else this.copy(word);
      }
      this.offset++;
    }
    return word;
  }

  private copy(target: TracedText): void {
    target.text += this.source[this.offset];
    target.origins.push(this.offset++);
  }

  /** Reads one character, escape, variable or substitution. */
  private expand(target: TracedText, escapable: RegExp): void {
    const { source, offset } = this;
    const reference = this.take(VARIABLE);
    if (reference) {
      const [, plainName, prefix, name = plainName, operator] = reference;
      const variable = prefix || operator ? undefined : this.variables.get(name);
      if (variable) variable.wasRead = true;
      append(target, variable?.value ?? textAt(`{{ ${name} }}`, offset));
    } else if (this.take(ARITHMETIC)) {
      append(target, textAt('{{ number }}', offset));
    } else if (this.nesting < MAX_NESTING && this.take(/`|\$\(/y)) {
      this.nesting++;
      append(target, this.readCommands(source[offset] === '`' ? '`' : ')') ?? textAt('{{ output }}', offset));
      this.nesting--;
    } else if (!this.take(CONTINUATION)) {
      if (source[offset] === '\\' && escapable.test(source[offset + 1] ?? '')) this.offset++;
      this.copy(target);
    }
  }

  /** Reads the lines below this one, and leaves the reader in this one, where the command may go on. */
  private readHereDocument(): TracedText | undefined {
    const [, quote, marker] = this.take(HERE_DOCUMENT) ?? this.take(/<</y) ?? [];
    if (!marker) return undefined;
    const { source, offset: resume } = this;
    const start = this.afterDocuments ?? this.endOfLine() + 1;
    const closing = new RegExp(`^[ \\t]*${marker}(?:[ \\t\\r]*$|(?=[)\`"]))`, 'gm');
    closing.lastIndex = start;
    const end = closing.exec(source)?.index ?? source.length;
    const document = emptyText();
    this.afterDocuments = undefined;
    for (this.offset = start; this.offset < end; ) {
      if (quote) this.copy(document);
      else this.expand(document, /[$`\\]/);
    }
    this.afterDocuments = closing.lastIndex || source.length;
    this.offset = resume;
    return document;
  }

  /** Moves past the pattern, if it matches here. */
  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.source) ?? undefined;
    if (match) this.offset = pattern.lastIndex;
    return match;
  }

  private endOfLine(): number {
    const end = this.source.indexOf('\n', this.offset);
    return end < 0 ? this.source.length : end;
  }
}
