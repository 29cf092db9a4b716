import { Option } from 'commander';
import {
  each,
  group,
  lineageOptions,
  refuseUsage,
  type SessionFlags,
  sessionOptions,
  size,
  warehouseOptions,
  wholeNumber,
} from './options';

const FREEDOMS = ['programs', 'env', 'tuning'];
const FOR_SCRIPTS = ['--rejects', '--init', '--silent'];

/** The longest that a timer can wait. */
const MAX_SECONDS = 2_000_000;

export interface ServeFlags extends SessionFlags {
  readonly port: number;
  readonly bind: string;
  readonly passwords?: string;
  readonly keytab?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly allowPath?: readonly string[];
  readonly allow?: readonly string[];
  readonly maxConnections: number;
  readonly maxStatements: number;
  readonly maxFrame: number;
  readonly engines: number;
  readonly maxUnread: number;
  readonly maxUsers: number;
  readonly idleSession: number;
  readonly idleStatement: number;
}

export const serverOptions = (): Option[] => [
  ...group('Who gets in:', [
    limit('--port <n>', '0 takes any that is free', 10_000, wholeNumber(0, 65_535)),
    new Option('--bind <address>', 'any but loopback needs authentication').default('127.0.0.1'),
    new Option('--passwords <file>', 'let in the users that add-user put in this file'),
    new Option('--keytab <file>', 'let in holders of a Kerberos ticket for a service in this keytab'),
    new Option('--tls-cert <file>', 'speak only TLS, with this certificate chain in PEM'),
    new Option('--tls-key <file>', "the certificate's private key"),
  ]),
  ...group('What clients may do:', [
    new Option('--allow-path <dir>', 'reach this folder or s3:// URI, besides the warehouse; repeats').argParser(
      each(String),
    ),
    new Option('--allow <what>', `${FREEDOMS.join(', ')}; repeats`).argParser(each(freedom)),
    limit('--max-connections <n>', 'and as many sessions', 200),
    limit('--max-statements <n>', 'open in one session', 32),
    new Option('--max-frame <size>', 'of one call').argParser(size(2 ** 10)).default(17 * 2 ** 20, '17m'),
    limit('--engines <n>', 'statements that run at once, each in a process with an equal share of --memory', 4),
    new Option('--max-unread <size>', 'of one result that may wait on disk')
      .argParser(size(2 ** 10))
      .default(2 ** 30, '1g'),
    limit('--max-users <n>', 'with sessions open at once under doAs', 4),
    limit(
      '--idle-session <seconds>',
      'close a session that is unused for this long',
      14_400,
      wholeNumber(1, MAX_SECONDS),
    ),
    limit(
      '--idle-statement <seconds>',
      'close a result that is unread for this long',
      3600,
      wholeNumber(1, MAX_SECONDS),
    ),
  ]),
  ...sessionOptions().filter(({ long = '' }) => !FOR_SCRIPTS.includes(long)),
  ...warehouseOptions(),
  ...lineageOptions(),
];

function limit(flags: string, description: string, usual: number, parse = wholeNumber(1)): Option {
  return new Option(flags, description).argParser(parse).default(usual);
}

function freedom(text: string): string {
  return FREEDOMS.includes(text) ? text : refuseUsage(`Expected one of ${FREEDOMS.join(', ')}.`);
}
