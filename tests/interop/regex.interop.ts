// Generated patterns must find what Java 8's own `Pattern` finds, with the same groups.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { folderOf } from '../formats/files';
import { jdk } from './java';
import { answerOf, corpusOf, hexOf } from './regex-corpus';

const classes = folderOf({});

test('regular expressions answer as Java does, or are refused', (context) => {
  execFileSync(jdk('javac'), ['-d', classes, 'tests/interop/RegexAnswers.java']);
  const corpus = corpusOf('1', 3000);
  const input = corpus.map(({ pattern, texts }) => `${[pattern, ...texts].map(hexOf).join(' ')}\n`).join('');
  const printed = execFileSync(jdk('java'), ['-cp', classes, 'RegexAnswers'], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const [version, ...answers] = printed.split('\n');
  context.skip(version !== '1.8', 'later versions of Java read some patterns differently');
  const compared = corpus
    .map((item, index) => ({ ...item, ours: answerOf(item), java: answers[index] }))
    .filter(({ ours, java }) => ours !== 'refused' && java !== 'refused');
  expect(compared.length).toBeGreaterThan(0.95 * corpus.length);
  expect(compared.filter(({ ours, java }) => ours !== java)).toEqual([]);
});
