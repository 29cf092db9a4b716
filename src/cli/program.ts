// The command line reads its arguments, opens a connection to a local session or to a server, and presents what the
// statements give. It knows nothing of how they run. Each subcommand is a module in `./commands`.
import { Command, CommanderError } from 'commander';
import { packageVersion } from '../assets';
import { HiveletError } from '../errors';
import { run } from './commands/run';
import { define } from './definition';
import {
  forceOptions,
  lineageOptions,
  outputOptions,
  remoteOptions,
  scriptOptions,
  sessionOptions,
  warehouseOptions,
} from './options';
import { addSubcommands } from './subcommands';

/** Runs the command that the arguments name, and says whether it succeeded. */
export async function runProgram(args: readonly string[]): Promise<boolean> {
  let succeeded = true;
  const program = new Command('hivelet')
    .version(packageVersion())
    .enablePositionalOptions()
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ outputError: () => undefined });

  define(program, {
    description: 'Runs HiveQL on local files. With no statements it prompts, or reads a script from standard input.',
    argument: ['[sql]', 'the statements to run'],
    options: [
      ...scriptOptions(),
      ...forceOptions(),
      ...sessionOptions(),
      ...warehouseOptions(),
      ...outputOptions(),
      ...lineageOptions(),
      ...remoteOptions(),
    ],
    examples: [
      `hivelet "select * from 'orders.csv' where total > 100"`,
      'cat orders.csv | hivelet "select city, sum(total) from stdin group by city"',
      `hivelet -t o='orders/*.csv' --format json "select count(*) from o"`,
      'hivelet -f daily.hql -d day=2024-03-05 --mount hdfs://prod/data=./data',
    ],
  }).action(async (sql, flags, command) => {
    succeeded = await run(sql, flags, command.options);
  });

  if (args.some((argument, index) => mayNeedSubcommands(argument) && args[index - 1] !== '--format')) {
    addSubcommands(program, (outcome) => {
      succeeded = outcome;
    });
  }

  try {
    await program.parseAsync(args.map(respelt), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error);
  }
  return succeeded;
}

/** Defining them takes longer than a small query does, so it waits for a word that could name one, or a call for help. */
const mayNeedSubcommands = (argument: string): boolean => /^([a-z][a-z-]*$|--help|-\w*h)/.test(argument);

function respelt(argument: string): string {
  if (/^-(hiveconf|hivevar|database)(=|$)/.test(argument)) return `-${argument}`;
  if (argument === '--force=true') return '--force';
  // SQL that opens with a comment would be taken for an option.
  return /^--(?![\w-]+=).*\n/.test(argument) ? ` ${argument}` : argument;
}

function usageError({ message, code }: CommanderError): HiveletError {
  const [cause, suggestion] = message.replace(/^error: /, '').split(/\n\(Did you mean (.*)\)$/);
  const fallback = code === 'commander.excessArguments' ? 'put the SQL in quotes' : 'see hivelet --help';
  return new HiveletError('usage', cause, { hint: suggestion ? `did you mean ${suggestion}` : fallback });
}
