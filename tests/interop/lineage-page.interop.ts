// The page of `lineage --format html`, for 1,000 tables, in a real Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';

const TABLES = 1000;
const HOSTILE = ['</script><img src=x onerror=alert(1)>', '<!--<script>', '%e0 "#&amp;', '__proto__'];

/** Table `n` is made from table `n / 2`, on line `n` of the script. */
const job = Array.from({ length: TABLES - 1 }, (_, i) => i + 2).map(
  (n) => `create table t${n} as select id, total * 2 as total from t${Math.floor(n / 2)} where id > ${n};`,
);
const folder = mkdtempSync(join(tmpdir(), 'hivelet-page-'));
const scripts = {
  'job.hql': ['create table t1 (id int, total double);', ...job].join('\n'),
  '<i>.hql': `create view odd as select ${HOSTILE.map((name) => `'${name}' as \`${name}\``)} from t1;`,
};

let browser: Browser;
let page: Page;
const complaints = [];

beforeAll(async () => {
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(folder, name), text);
  const html = execFileSync(resolve('bin/hivelet'), ['lineage', '.', '--format', 'html'], { cwd: folder });
  writeFileSync(join(folder, 'page.html'), html);
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage();
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('dialog', (dialog) => complaints.push(dialog.message()));
  await page.goto(pathToFileURL(join(folder, 'page.html')).href);
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

const matches = () => page.locator('#matches a');
const section = (heading) => page.locator(`section:has(> h2:text-is("${heading}"))`);

async function choose(link, title) {
  await link.click();
  await page.locator('h1', { hasText: title }).waitFor();
}

test('a search finds a column, and a click shows its path with the file and line of each step', async () => {
  await page.locator('#search').fill('T12 total');
  expect(await matches().count()).toBe(11);
  await choose(matches().first(), 'default.t12.total');
  expect(await section('Comes from').locator('.place').allTextContents()).toEqual([
    'job.hql:12',
    'job.hql:6',
    'job.hql:3',
  ]);
  expect(await section('Comes from').locator('code').first().textContent()).toBe('t6.total * 2.0');

  await choose(section('Feeds').locator('a', { hasText: 'default.t25.total' }).first(), 'default.t25.total');
  await choose(page.locator('svg a', { hasText: 'default.t50.total' }), 'default.t50.total');
  await page.goBack();
  await page.locator('h1', { hasText: 'default.t25.total' }).waitFor();
});

test('a long list is drawn a page at a time', async () => {
  await page.locator('#search').fill('default.t1.total');
  await choose(matches().first(), 'default.t1.total');
  const steps = section('Feeds').locator('.place');
  expect(await steps.count()).toBe(200);
  await section('Feeds').locator('button', { hasText: 'Show more (799 left)' }).click();
  expect(await steps.count()).toBe(400);
});

test.each(HOSTILE)('the name %s stays text', async (name) => {
  await page.locator('#search').fill(`odd.${name}`);
  await choose(matches().first(), `default.odd.${name}`);
  expect(await section('Comes from').locator('.place').textContent()).toBe('<i>.hql:1');
  expect(await page.locator('img, i').count()).toBe(0);
  expect(complaints).toEqual([]);
});
