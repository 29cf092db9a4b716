// What the library's bundle and the program's parts have in common.
import { resolve } from 'node:path';
import { build } from 'esbuild';

// CommonJS starts faster than ES modules. Large packages that few runs need stay outside, to be loaded when used.
const options = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  alias: { 'lodash-es': './scripts/build/lodash-stand-in.mjs' },
  mainFields: ['module', 'main'],
  external: [
    '@aws-sdk/credential-provider-node',
    '@viz-js/viz',
    '@xmldom/xmldom',
    'hive-driver',
    'ignore',
    'kerberos',
    'koffi',
    'picomatch',
    'thrift',
    'tinyglobby',
    'write-file-atomic',
    'xpath',
  ],
  logLevel: 'warning',
};

/** Modules that export only plain data, which is worked out once, here, and not at every start. */
const PRECOMPUTED = /src.parser.grammar.decisions\.ts$/;

const precomputing = {
  name: 'precompute',
  setup(bundler) {
    bundler.onLoad({ filter: PRECOMPUTED }, async ({ path }) => {
      const { outputFiles } = await build({ ...options, entryPoints: [resolve(path)], write: false });
      const module = {};
      new Function('module', outputFiles[0].text)(module);
      return { contents: JSON.stringify(module.exports), loader: 'json' };
    });
  },
};

/** hivelet has its own tokenizer. Chevrotain's parser would bring in its lexer, a third of its code, for one constant. */
const withoutLexer = {
  name: 'without-lexer',
  setup(bundler) {
    bundler.onLoad({ filter: /chevrotain.*lexer_public\.js$/ }, () => ({
      contents: 'export const Lexer = { NA: /NOT_APPLICABLE/ }, LexerDefinitionErrorType = {};',
    }));
  },
};

export function bundle({ plugins = [], ...more }) {
  return build({ ...options, ...more, plugins: [...plugins, precomputing, withoutLexer] });
}
