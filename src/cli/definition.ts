import type { Command, Option } from 'commander';

interface Definition {
  readonly description: string;
  readonly argument?: readonly [name: string, description: string];
  readonly options: readonly Option[];
  readonly examples: readonly string[];
}

export function define(command: Command, { description, argument, options, examples }: Definition): Command {
  for (const option of options) command.addOption(option);
  if (argument) command.argument(...argument);
  return command
    .description(description)
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
