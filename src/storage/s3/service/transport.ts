// One HTTP request. It has no body, and its method is GET or HEAD, so nothing here could change a bucket.
import { readFileSync } from 'node:fs';
import { Agent, type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { explainSystemError } from '../../../errors';

export interface ReadOnlyRequest {
  readonly method: 'GET' | 'HEAD';
  readonly origin: URL;
  /** With its query. It is sent as it is: a URL would take a key's `..` for a step up. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  /** How long the server may be silent. */
  readonly timeoutMs: number;
}

export interface AnswerHead {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
}

export interface Answer extends AnswerHead {
  readonly text: string;
}

/** It is given each part of a body in turn. */
export type BodyReceiver = (part: Buffer) => void;

export const traffic = { requests: 0, bytes: 0 };

export const cutShort = (): Error => Object.assign(new Error('the answer was cut short'), { code: 'ECONNRESET' });

/** Resolves once the whole body has been received. If `receiverFor` throws, the rest of the answer is not waited for. */
export function sendRequest(
  { method, origin, path, headers, timeoutMs }: ReadOnlyRequest,
  receiverFor: (head: AnswerHead) => BodyReceiver,
): Promise<void> {
  const { protocol, port } = origin;
  const hostname = origin.hostname.replace(/^\[|\]$/g, '');
  traffic.requests++;
  return new Promise((resolve, reject) => {
    const agent = agentFor(protocol);
    const sent = request({ method, protocol, hostname, port, path, headers, agent, timeout: timeoutMs });
    const fail = (error: unknown): void => {
      reject(error);
      sent.destroy();
    };
    sent.on('response', (response) => receiveBody(response, receiverFor).then(resolve, fail));
    sent.on('timeout', () =>
      fail(Object.assign(new Error(`no answer for ${timeoutMs / 1000} s`), { code: 'ETIMEDOUT' })),
    );
    sent.on('error', fail).end();
  });
}

function receiveBody(response: IncomingMessage, receiverFor: (head: AnswerHead) => BodyReceiver): Promise<void> {
  return new Promise((resolve, reject) => {
    response.on('end', resolve).on('error', () => reject(cutShort()));
    const receive = receiverFor({ status: response.statusCode as number, headers: response.headers });
    response.on('data', (part: Buffer) => {
      traffic.bytes += part.length;
      receive(part);
    });
  });
}

const agents = new Map<string, Agent>();

function agentFor(protocol: string): Agent {
  if (!agents.has(protocol))
    agents.set(protocol, protocol === 'https:' ? secureAgent() : new Agent({ keepAlive: true }));
  return agents.get(protocol) as Agent;
}

/** `bin/hivelet` hides NODE_EXTRA_CA_CERTS from Node to start faster, so the file is read here. */
function secureAgent(): Agent {
  const https: typeof import('node:https') = require('node:https');
  const { createSecureContext, rootCertificates }: typeof import('node:tls') = require('node:tls');
  const path = process.env.AWS_CA_BUNDLE || process.env.NODE_EXTRA_CA_CERTS;
  try {
    const secureContext = createSecureContext(path ? { ca: [...rootCertificates, readFileSync(path)] } : {});
    return new https.Agent({ keepAlive: true, secureContext });
  } catch (error) {
    throw explainSystemError(error, `read the certificates in ${path}`);
  }
}
