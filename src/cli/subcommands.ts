import { type Command, Option } from 'commander';
import { HiveletError } from '../errors';
import { define } from './definition';
import { diffOptions } from './diff-options';
import { manyScriptOptions, metastoreFlags, scriptOptions, sessionOptions, warehouseOptions } from './options';
import { PICTURE_FORMATS } from './pictures/formats';
import { serverOptions } from './server-options';

/** Those that can fail without an error `report` whether they succeeded. */
export function addSubcommands(program: Command, report: (succeeded: boolean) => void): void {
  define(program.command('explain'), {
    description: 'Shows the operators of each query and write.',
    argument: ['[sql]', 'the statements to explain'],
    options: [
      new Option('--analyze', "run the statements, writes too, and add each operator's rows, time, memory and spill"),
      new Option('--rules', 'name the rules of the optimiser that changed each plan'),
      new Option('--format <format>', 'how to show a plan (default: text)').choices([
        'text',
        'json',
        ...PICTURE_FORMATS,
      ]),
      ...scriptOptions(),
      ...sessionOptions(),
      ...warehouseOptions(),
    ],
    examples: [
      `hivelet explain "select * from 'orders.csv' where total > 100 limit 10"`,
      'hivelet explain --analyze --format json -f report.hql',
      'hivelet explain --format svg -f report.hql > plan.svg',
    ],
  }).action(async (sql, _, command) => (await import('./commands/explain')).explain(sql, flagsOf(command)));

  define(program.command('lineage'), {
    description: 'Shows where each written column comes from. It reads no rows, and changes nothing.',
    argument: ['[sql]', 'the statements to trace, or a folder of scripts'],
    options: [
      new Option('--column <db.table.column>', 'show only what feeds this column, and what it feeds'),
      new Option('--upstream <name>', 'show only what this table or column is made from').conflicts('column'),
      new Option('--downstream <name>', 'show only what is made from this table, column or field').conflicts([
        'column',
        'upstream',
      ]),
      new Option('--tables', 'show tables, and not their columns'),
      new Option('--format <format>', 'how to show it (default: tree)').choices([
        'tree',
        'json',
        ...PICTURE_FORMATS,
        'html',
        'openlineage',
      ]),
      new Option('--namespace <name>', "of OpenLineage's jobs and datasets (default: hivelet)"),
      ...manyScriptOptions(),
      ...sessionOptions(),
      ...warehouseOptions(),
    ],
    examples: [
      'hivelet lineage -f schema.hql daily.hql -d day=2024-03-05',
      'hivelet lineage -f etl/*.hql --column mart.revenue.revenue',
      'hivelet lineage -f etl.hql --format svg > lineage.svg',
    ],
  }).action(async (sql, _, command) => (await import('./commands/lineage')).lineage(sql, flagsOf(command)));

  define(program.command('check'), {
    description: 'Reports the errors in scripts, what a cluster would refuse, and likely mistakes. It runs nothing.',
    argument: ['<path...>', 'folders to search, or files in the order that they would run'],
    options: [
      new Option('--format <format>', 'how to give findings (default: text)').choices([
        'text',
        'json',
        'sarif',
        'github',
      ]),
      new Option('--dialect <dialect>', 'what the cluster runs (default: hive2)').choices(['hive2', 'hive3', 'spark']),
      new Option('--fail-on <severity>', 'what makes the exit status 1 (default: error)').choices(['error', 'warning']),
      new Option('--baseline <file>', 'report only the findings that are not in this file'),
      new Option('--update-baseline', "write today's findings to that file"),
      new Option('--config <file>', 'the settings file (default: hivelet-check.json)'),
      ...sessionOptions(),
      ...warehouseOptions(),
    ],
    examples: [
      'hivelet check .',
      'hivelet check etl --dialect hive3 --fail-on warning --baseline known.json',
      'hivelet check schema.hql daily.hql -d day=2024-03-05',
    ],
  }).action(async (files, _, command) => {
    report(await (await import('./commands/check')).check(files, flagsOf(command)));
  });

  define(program.command('test'), {
    description: 'Runs *.test.hql files, each in a fresh warehouse.',
    argument: ['[path...]', 'test files, or folders to search (default: the working directory)'],
    options: [
      new Option('--update', 'rewrite the expectations to match what the statements give'),
      new Option('--watch', 'run again whenever a file changes').conflicts('update'),
      new Option('--junit <file>', 'also write a JUnit XML report'),
      new Option('--now <time>', 'what the clock says (default: 2024-01-01 00:00:00)'),
      ...sessionOptions(),
    ],
    examples: ['hivelet test', 'hivelet test tests/daily.test.hql --update', 'hivelet test --junit report.xml'],
  }).action(async (paths, _, command) => {
    report(await (await import('./commands/test')).test(paths, flagsOf(command)));
  });

  define(program.command('diff'), {
    description: 'Compares two tables, files or queries, or a shadow with its original. It exits 1 if they differ.',
    argument: ['<a>', 'a table, a file, folder or glob, or a query'],
    options: [...diffOptions(), ...sessionOptions(), ...warehouseOptions()],
    examples: [
      'hivelet diff old.csv new.csv --key id',
      'hivelet diff mart.daily "select * from staging.daily where total > 0" --ignore loaded_at',
      'hivelet diff mart.daily --key id --metastore thrift://host:9083',
    ],
  })
    .argument('[b]', 'the same; without it, the shadow <a> is compared with its original')
    .action(async (a, b, _, command) => report(await (await import('./commands/diff')).diff(a, b, flagsOf(command))));

  define(program.command('shadows'), {
    description:
      "Lists how the warehouse differs from production, or discards shadows so that production's show again.",
    argument: ['[discard NAME...]', 'the tables, databases or locations whose shadows should go'],
    options: [
      new Option('--all', 'discard every shadow'),
      new Option('--format <format>', 'how to list them (default: text)').choices(['text', 'json']),
      ...sessionOptions().filter(({ long = '' }) => ['--hiveconf', '--database', '--mount', '--silent'].includes(long)),
      ...metastoreFlags(),
      ...warehouseOptions(),
    ],
    examples: [
      'hivelet shadows --metastore thrift://host:9083',
      'hivelet shadows discard mart.daily s3://lake/exports',
      'hivelet shadows discard --all',
    ],
  }).action(async (words, _, command) => (await import('./commands/shadows')).shadows(words, flagsOf(command)));

  define(program.command('serve'), {
    description: "Speaks HiveServer2's protocol to beeline, JDBC and other clients.",
    options: serverOptions(),
    examples: [
      'hivelet serve --allow-path /data',
      'hivelet serve --bind 0.0.0.0 --passwords users --tls-cert cert.pem --tls-key key.pem',
    ],
  }).action(async (_, command) => (await import('./commands/serve')).serve(flagsOf(command)));

  define(program.command('add-user'), {
    description:
      "Adds a user to a server's password file, or changes their password. It asks, or reads standard input.",
    argument: ['<name>', 'who may log in'],
    options: [new Option('--passwords <file>', 'the file, which is made if need be').makeOptionMandatory()],
    examples: ['hivelet add-user alice --passwords users'],
  }).action(async (name, _, command) => (await import('./commands/serve')).addUser(name, flagsOf(command)));
}

/** A subcommand's options, with those that were written before its name. */
function flagsOf<Flags>(command: Command): Flags {
  const flags = command.opts();
  for (const [name, value] of Object.entries(command.parent?.opts() ?? {})) {
    if (command.parent?.getOptionValueSource(name) !== 'cli') continue;
    const option = command.options.find((own) => own.attributeName() === name);
    if (!option || option.argChoices?.includes(value) === false) {
      throw new HiveletError('usage', `put the options of ${command.name()} after its name`);
    }
    if (Array.isArray(value) || option.variadic) flags[name] = [value, flags[name] ?? []].flat();
    else if (command.getOptionValueSource(name) !== 'cli') flags[name] = value;
  }
  return flags as Flags;
}
