import { HiveletError, type Position, type Span } from '../errors';
import { maskSecrets } from '../errors/secrets';
import { splitScript } from '../parser';
import { localFileSystem } from '../storage';

/** Some statements, and what messages call them. */
export interface Script {
  /** A file's name as the user gave it, or a word such as `<prompt>`. */
  readonly name: string;
  readonly text: string;
  /** The script's absolute path, if it is a file. */
  readonly path?: string;
}

export interface ScriptStatement {
  readonly script: Script;
  /** The statement as it was written, before its variables are filled in, and without its semicolon. */
  readonly text: string;
  readonly offset: number;
  readonly line: number;
}

export function scriptOf(name: string, bytes: Buffer, path?: string): Script {
  return { name, path, text: bytes.toString().replace(/^\uFEFF/, '') };
}

export function readScript(name: string, path: string): Script {
  return scriptOf(name, localFileSystem.readAll(path, name), path);
}

export function statementsOf(script: Script): ScriptStatement[] {
  return splitScript(script.text).map((piece) => ({ script, ...piece }));
}

/** Places an error in its script: at `span`, which counts in the text as written, or else at the statement's line. */
export function locate(error: unknown, statement: ScriptStatement, span?: Span): unknown {
  if (!(error instanceof HiveletError) || error.details.position) return error;
  const position = span ? positionOf(statement, span) : { ...positionAt(statement, 0), excerpt: undefined };
  return error.withDefaults({ position });
}

function positionOf(statement: ScriptStatement, { start, end }: Span): Position {
  const [firstLine] = statement.text.slice(start, end).split(/\r?\n/, 1);
  return { ...positionAt(statement, start), width: [...firstLine].length };
}

function positionAt({ script, text, offset, line }: ScriptStatement, start: number): Position {
  const at = offset + start;
  const lineStart = at === 0 ? 0 : script.text.lastIndexOf('\n', at - 1) + 1;
  return {
    file: script.name,
    line: line + text.slice(0, start).split('\n').length - 1,
    column: [...script.text.slice(lineStart, at)].length + 1,
    excerpt: maskSecrets(script.text.slice(lineStart).split(/\r?\n/, 1)[0]),
  };
}
