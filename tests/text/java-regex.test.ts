import { expect, test } from 'vitest';
import { javaRegex, javaSplit } from '../../src/text/java-regex';

const { raw } = String;

test.each([
  ['.', 'a\n\r\x85😀', '-\n\r\x85-'],
  ['(?s).', 'a\n', '--'],
  ['$', 'a\n', 'a-\n-'],
  [raw`\z`, 'a\n', 'a\n-'],
  ['(?m)$', 'a\r\nb\n', 'a-\r\nb-\n-'],
  ['(?m)^', 'a\r\nb\n', '-a\r\n-b\n'],
  [raw`\s`, ' \xa0', '-\xa0'],
  [raw`\h`, ' \xa0\n', '--\n'],
  [raw`\w`, 'aé', '-é'],
  [raw`(?U)\w`, 'aé', '--'],
  [raw`a\b`, 'aé a', 'aé -'],
  ['(?i)[a-bé]', 'aBéÉ', '---É'],
  ['(?iu)é', 'éÉ', '--'],
  ['a(?i:b)c', 'aBc aBC', '- aBC'],
  ['(a(?i)b)c', 'aBc aBC', '- aBC'],
  [raw`(?i)(a)\1`, 'aA', '-'],
  [raw`(a)\11`, 'aa1', '-'],
  [raw`(?<x>a)(b)\k<x>\2`, 'abab', '-'],
  [raw`\Q.*\E+`, 'a.**', 'a-'],
  [raw`\-\_\"\ `, '-_" ', '-'],
  [raw`\0101\x42\u0043\x{1F600}\uD83D\uDE00\cA\e`, 'ABC😀😀\x01\x1b', '-'],
  ['(?x) a \\  b # note', 'a b', '-'],
  ['[]^-]', 'a]^-', 'a---'],
  [raw`[\w-.]`, 'a-.!', '---!'],
  ['[a&]', 'a&b', '--b'],
  ['a]}', 'a]}', '-'],
  ['[a-c&&[^b]]', 'abcd', '-b-d'],
  ['[a[x-z]]', 'aby', '-b-'],
  [raw`[\W\d]`, 'é1 _', '---_'],
  [raw`\p{Punct}|\P{ASCII}`, 'aé![', 'a---'],
  [raw`\p{IsHan}|\p{InGreek}|\p{Lu}`, '中βAb', '---b'],
  ['a++a', 'aaa', 'aaa'],
  ['a{1,2}+b', 'aaab', 'a-'],
  ['^(?>a|ab)c$', 'abc', 'abc'],
  ['(?>a).$', 'a\n\nab\n', 'a\n\n-\n'],
  [raw`\Ga`, 'aaba', '--ba'],
  [raw`(?<=\G..)`, 'abcde', 'ab-cd-e'],
  ['[[:alpha:]]', 'a:b', '--b'],
  ['[^[:alpha:]]', 'a:b', '--b'],
  ['[^a[b]]', 'abc', 'a--'],
  [raw`(a)?b\1`, 'b aba', 'b -'],
  [raw`\p{InEmoticons}|\p{block=Box Drawing}|\p{sc=Deva}`, '😀─कa', '---a'],
  [raw`[\ud800\udc00-\udbff\udfff]`, 'a😀', 'a-'],
  [raw`[\ud800-\udbff][\udc00-\udfff]`, 'a😀', 'a😀'],
  [raw`[\u0080-\uffff]`, 'é😀', '-\ud83d-'],
  ['a{2}{3}', 'aaa', '-a'],
])('%s', (pattern, text, replaced) => {
  expect(text.replace(javaRegex(pattern, { global: true }), '-')).toBe(replaced);
});

test.each([
  ['(?:(a)|b)+', 'ab', ['ab', 'a']],
  ['(a*)*', 'aab', ['aa', '']],
  ['(a*)?b', 'b', ['b', '']],
  ['(?<=(a+?))b', 'aab', ['b', 'a']],
])('%s captures what Java does', (pattern, text, groups) => {
  expect([...javaRegex(pattern).exec(text)]).toEqual(groups);
});

test('groups keep their numbers where JavaScript lacks a construct', () => {
  expect([...javaRegex('(a)++(?<n>b)(c)').exec('aabc')]).toEqual(['aabc', 'a', 'b', 'c']);
});

test('a whole match tries every alternative, and does not stop at a line break', () => {
  const pattern = javaRegex('a|ab', { whole: true });
  expect(['ab', 'ab\n', 'cab'].map((text) => pattern.test(text))).toEqual([true, false, false]);
});

test.each([
  ['(a', "a '(' is never closed"],
  ['a)', "a ')' closes no group"],
  ['[a', "a '[' is never closed"],
  ['*a', "'*' has nothing to repeat"],
  ['a{', "'{' has nothing to repeat"],
  ['[z-a]', 'runs backwards'],
  ['a\\', 'it ends in a backslash'],
  [raw`\y`, raw`\y has no meaning`],
  [raw`\p{Bee}`, 'no set of characters is named Bee'],
  [raw`\p{InBee}`, 'no set of characters is named InBee'],
  [raw`\p{Emoji}`, 'no set of characters is named Emoji'],
  [raw`(a)(?<=\1)`, 'a look-behind cannot refer to a group'],
  ['a{2,1}', 'out of order'],
  ['('.repeat(500), 'nests more than 200 deep'],
])('refuses pattern %#', (pattern, cause) => {
  expect(() => javaRegex(pattern)).toThrow(cause);
});

test.each([
  ['a,b,,', ',', -1, ['a', 'b', '', '']],
  ['a,b,,', ',', 0, ['a', 'b']],
  ['a,b,,', ',', 2, ['a', 'b,,']],
  [',a', '(,)', -1, ['', 'a']],
  ['a😀', '', -1, ['a', '?', '?', '']],
  ['', ',', 0, ['']],
])('splits %j at %j with the limit %i', (text, pattern, limit, pieces) => {
  expect(javaSplit(text, javaRegex(pattern, { global: true }), limit)).toEqual(pieces);
});
