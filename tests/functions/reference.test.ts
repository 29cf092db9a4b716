import { expect, test } from 'vitest';
import { families } from '../../src/functions/registry';

const INTRODUCTION = `# Functions

\`SHOW FUNCTIONS\` and \`DESCRIBE FUNCTION\` give the same entries. Unless an entry says otherwise, a scalar function with a
NULL argument gives NULL. Results are shown as Hive's shell prints them. [Plugins](plugins.md) add functions of your own.
An entry says where a function is from if Hive 2.3 lacks it. Your own function may take any name under [From Spark](#from-spark).

This page is generated from \`src/functions\` by \`npx vitest run tests/functions/reference.test.ts --update\`, and every
example is run as a test.`;

const ORIGINS = { hive3: '*From Hive 3.*', spark: '*From Spark.*' };

const anchor = (heading) => heading.toLowerCase().replaceAll(',', '').replaceAll(' ', '-');

function example([sql, printed]) {
  const rows = printed.split('\n').map((row) => `--> ${row.replaceAll('\t', ' | ')}`.trimEnd());
  return /^select /i.test(sql) ? [sql, ...rows].join('\n') : `${sql}  ${rows[0]}`;
}

function entry({ name, aliases = [], usage, doc, examples = [], dialect }) {
  const names = [name, ...aliases].map((each) => `\`${each}\``).join(', ');
  return `### ${names}\n\n\`${usage}\`: ${doc}${dialect ? ` ${ORIGINS[dialect]}` : ''}\n\n\`\`\`sql\n${examples.map(example).join('\n')}\n\`\`\``;
}

test('docs/functions.md is what the registry says', async () => {
  const contents = Object.keys(families).map((heading) => `- [${heading}](#${anchor(heading)})`);
  const sections = Object.entries(families).flatMap(([heading, definitions]) => [
    `## ${heading}`,
    ...definitions()
      .filter(({ doc }) => doc !== undefined)
      .map(entry),
  ]);
  const page = [INTRODUCTION, contents.join('\n'), ...sections].join('\n\n');
  await expect(`${page}\n`).toMatchFileSnapshot('../../docs/functions.md');
});
