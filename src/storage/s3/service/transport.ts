// One HTTP request. It has no body, and its method is GET or HEAD, so nothing here could change a bucket.
import { readFileSync } from 'node:fs';
import type { Agent, IncomingMessage } from 'node:http';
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

export const traffic = { requests: 0, bytes: 0 };

const agents = new Map<string, Agent>();

export function loadTransport(): void {
  agentFor('http:');
}

function agentFor(protocol: string): Agent {
  const options = { keepAlive: true };
  if (!agents.has(protocol)) {
    const { Agent }: typeof import('node:https') = require(protocol === 'https:' ? 'node:https' : 'node:http');
    agents.set(protocol, new Agent(protocol === 'https:' ? { ...options, ...trustedCertificates() } : options));
  }
  return agents.get(protocol) as Agent;
}

/** `bin/hivelet` hides NODE_EXTRA_CA_CERTS from Node to start faster, so the file is read here. */
function trustedCertificates(): object {
  const path = process.env.AWS_CA_BUNDLE || process.env.NODE_EXTRA_CA_CERTS;
  if (!path) return {};
  const { createSecureContext, rootCertificates }: typeof import('node:tls') = require('node:tls');
  try {
    return { secureContext: createSecureContext({ ca: [...rootCertificates, readFileSync(path)] }) };
  } catch (error) {
    throw explainSystemError(error, `read the certificates in ${path}`);
  }
}

/** Resolves when the headers have come. The caller must then `receiveBody`, or destroy the response. */
export function sendRequest({ method, origin, path, headers, timeoutMs }: ReadOnlyRequest): Promise<IncomingMessage> {
  const { request }: typeof import('node:http') = require('node:http');
  const { protocol, port } = origin;
  const hostname = origin.hostname.replace(/^\[|\]$/g, '');
  traffic.requests++;
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const agent = agentFor(protocol);
    const sent = request({ method, protocol, hostname, port, path, headers, agent, timeout: timeoutMs });
    sent.on('response', (answer) => {
      response = answer;
      resolve(answer);
    });
    sent.on('timeout', () => {
      const silence = Object.assign(new Error(`no answer for ${timeoutMs / 1000} s`), { code: 'ETIMEDOUT' });
      (response ?? sent).destroy(silence);
    });
    sent.on('error', reject).end();
  });
}

/** It fails if the connection ends before the body does. */
export function receiveBody(response: IncomingMessage, receive: (chunk: Buffer) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    if (response.destroyed) reject(response.errored ?? cutShort());
    response.on('end', resolve).on('error', reject);
    response.on('data', (chunk: Buffer) => {
      traffic.bytes += chunk.length;
      receive(chunk);
    });
  });
}

export async function receiveText(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  await receiveBody(response, (chunk) => chunks.push(chunk));
  return Buffer.concat(chunks).toString();
}

export const cutShort = (): Error => Object.assign(new Error('the answer was cut short'), { code: 'ECONNRESET' });
