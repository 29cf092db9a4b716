// Finds the SQL that a shell script hands to `hive`, `beeline` or `spark-sql`. Each call becomes a script of its own, in
// which the client's options are spelt as statements: `--database` as USE, `--hivevar` as SET, and `-f` as SOURCE.
import { commandsOf, type ShellCommand, type ShellLibrary, type ShellWord } from './reader';
import { concatenated, sliced, type TracedText, textAt } from './traced-text';

const CLIENT = /(^|\/)(hive|beeline|spark-sql)$|^\{\{ \w*(hive|beeline)\w* \}\}$/i;
/** The programs that run another, which their arguments name. */
const LAUNCHER =
  /(^|\/)(sudo|su|time|timeout|nohup|nice|env|exec|eval|xargs|ssh|docker(-compose)?|kubectl|flock|runuser|\w*retry\w*|(ba)?sh)$/;
const OPTION = /^(?:-e(?=.)|--?[a-z]+=)/s;
const DATABASE_IN_URL = /^['"]?jdbc:hive2:\/\/[^/]*\/(\w+|\{\{.*?\}\})/d;
const ARGUMENT_AT_END = /\{\{ ([1-9@*]) \}\}[\s;]*$/;

/** A function that passes one of its arguments on as SQL. */
interface Wrapper {
  readonly position: number;
  /** What it puts before that. */
  readonly preamble: TracedText;
}

export function sqlInShellScript(source: string, library?: ShellLibrary): TracedText[] {
  const wrappers = new Map<string, Wrapper>();
  return commandsOf(source, library).flatMap((command) => {
    const { words, functionName, isBorrowed } = command;
    const wrapper = wrappers.get(words[0].text);
    const scripts = wrapper ? scriptsOfWrapper(wrapper, words) : scriptsOf(command);
    const passedOn = scripts.length === 1 ? ARGUMENT_AT_END.exec(scripts[0].text) : undefined;
    if (passedOn && functionName !== undefined)
      wrappers.set(functionName, {
        position: Number(passedOn[1]) || 1,
        preamble: sliced(scripts[0], 0, passedOn.index),
      });
    return isBorrowed ? [] : scripts;
  });
}

function scriptsOfWrapper({ position, preamble }: Wrapper, words: readonly ShellWord[]): TracedText[] {
  return words[position] ? valuesOf(words[position]).map((sql) => concatenated([preamble, sql])) : [];
}

const valuesOf = (word: ShellWord): TracedText[] => [...(word.alternatives ?? []), word];

function scriptsOf({ words, input }: ShellCommand): TracedText[] {
  const isLaunched = LAUNCHER.test(words[0].text);
  // In `sudo -u hive psql`, hive is a user. Only options follow the client's name.
  const client = words.findIndex(
    ({ text }, i) => (i === 0 || isLaunched) && CLIENT.test(text) && /^(-.|\{\{|$)/.test(words[i + 1]?.text ?? ''),
  );
  const isProgram = client >= 0 && words[client + 1]?.text !== '-c';
  if (isProgram) return scriptsOfClient(words.slice(client + 1), input);
  return isLaunched ? words.filter(({ text }) => /\s-/.test(text)).flatMap(scriptsInCommandLine) : [];
}

/** A launcher may take a whole command line as one word, as in `su -c "hive -e '…'"`. */
function scriptsInCommandLine(line: TracedText): TracedText[] {
  return sqlInShellScript(line.text).map(({ text, origins }) => ({
    text,
    origins: origins.map((i) => line.origins[i]),
  }));
}

function scriptsOfClient(written: readonly ShellWord[], input?: TracedText): TracedText[] {
  const args = written.flatMap((word): ShellWord[] => {
    const [option] = OPTION.exec(word.text) ?? [];
    return option ? [sliced(word, 0, option.replace(/=$/, '').length), sliced(word, option.length)] : [word];
  });
  const given = (option: RegExp): ShellWord[] => args.filter((_, i) => i > 0 && option.test(args[i - 1].text));
  const statement = (start: string, operand: TracedText): TracedText =>
    concatenated([textAt(start, operand.origins[0] ?? 0), operand, ';']);
  const assignments = (option: RegExp, start: string): TracedText[] =>
    given(option).flatMap((word) => (/^[\w.:-]+=[^;]*$/.test(word.text) ? statement(start, word) : []));
  const settings = assignments(/^--?(hiveconf|conf)$/, 'set ');
  const setUp = [
    ...[...given(/^--?database$/), ...given(/^-u$/).flatMap(databaseInUrl)].map((name) => statement('use ', name)),
    ...assignments(/^(--?hivevar|--define|-d)$/, 'set hivevar:'),
    // Hive does not check the names of the settings on its command line.
    ...(settings.length > 0 ? ['set hive.conf.validation=false;', ...settings, 'set hive.conf.validation=true;'] : []),
  ];
  const texts = given(/^-e$/);
  if (texts.length === 1) return valuesOf(texts[0]).map((sql) => concatenated([...setUp, sql]));
  if (texts.length > 1) return [concatenated([...setUp, ...texts.flatMap((sql) => [sql, '\n;'])])];
  const [file] = given(/^-f$/);
  if (file?.contents) return [concatenated([...setUp, file.contents])];
  // With no options, the file is checked just as well by itself. The shell's working directory is not known.
  if (file) return setUp.length > 0 ? [concatenated([...setUp, statement('source {{ folder }}/', file)])] : [];
  return input ? [concatenated([...setUp, input])] : [];
}

function databaseInUrl(url: TracedText): TracedText[] {
  const range = DATABASE_IN_URL.exec(url.text)?.indices?.[1];
  return range ? [sliced(url, ...range)] : [];
}
