import { type Script, type ScriptStatement, statementsOf } from '../../session/script';

const MARK = '-->';

/** Finds each comment in the text between two statements, so that a mark inside another comment is not taken for one. */
const COMMENT = /\/\*[\s\S]*?\*\/|(?:\r?\n)?[ \t]*--(?:> ?(.*)|.*)/g;

/** A statement of a test file, with the lines that the comments under it expect. */
export interface TestStep {
  readonly statement: ScriptStatement;
  readonly expected: readonly string[];
  /** All that lies between it and the next statement. */
  readonly gap: string;
}

export function stepsOf(script: Script): TestStep[] {
  return statementsOf(script).map((written, index, all) => {
    const unended = index === all.length - 1 && script.text.slice(written.offset + written.text.length).trim() === '';
    const statement = unended ? { ...written, text: withoutTrailingMarks(written.text) } : written;
    const gap = script.text.slice(statement.offset + statement.text.length, all[index + 1]?.offset);
    const expected = [...gap.matchAll(COMMENT)].flatMap(([, line]) => line?.trimEnd() ?? []);
    return { statement, expected, gap };
  });
}

/** The file's text, with other lines expected of some steps. All else stays as it is. */
export function rewritten(
  script: Script,
  steps: readonly TestStep[],
  lines: ReadonlyMap<TestStep, readonly string[]>,
): string {
  const newline = script.text.includes('\r\n') ? '\r\n' : '\n';
  const pieces = steps.map((step, index) => {
    const changed = lines.get(step);
    if (!changed) return step.statement.text + step.gap;
    const gap = step.gap.replace(COMMENT, (comment, line) => (line === undefined ? comment : ''));
    const marks = changed.map((line) => `${newline}${MARK} ${line}`.trimEnd()).join('');
    // They go at the end of the semicolon's line, or before a statement that shares that line.
    const [head] = /^(?:(?:--.*|\/\*[\s\S]*?\*\/|[^;])*?;)?(?:\/\*[\s\S]*?\*\/|.)*/.exec(gap) ?? [''];
    const rest = gap.slice(head.length);
    const shares = rest === '' && index + 1 < steps.length;
    return step.statement.text + head.trimEnd() + marks + (shares ? newline : rest);
  });
  return script.text.slice(0, steps[0]?.statement.offset) + pieces.join('');
}

/** A last statement that has no semicolon runs to the end of the file, over its own expectations. */
function withoutTrailingMarks(text: string): string {
  const lines = text.split('\n');
  const last = lines.findLastIndex((line) => !/^\s*(--|$)/.test(line));
  const tail = lines.slice(last + 1);
  return tail.some((line) => line.includes(MARK))
    ? lines
        .slice(0, last + 1)
        .join('\n')
        .trimEnd()
    : text;
}
