import { thrift } from 'hive-driver';
import { TBinaryProtocol, TFramedTransport } from 'thrift';
import type { Call, Request, Response, Status } from './tcli';

const FRAME_HEADER = 4;

/** Sends one message and gives the reply. */
export type Exchange = (message: Buffer) => Promise<Buffer>;

/** The other end broke the protocol, or left. There is nothing more to say to it. */
export class WireError extends Error {}

const reading = (message: Buffer): TBinaryProtocol => new TBinaryProtocol(new TFramedTransport(message));

function writing(deliver: (message: Buffer) => void): TFramedTransport {
  return new TFramedTransport(undefined, (frame) => frame && deliver(frame.subarray(FRAME_HEADER)));
}

/** Decodes a call, has the handler of that name answer it, and encodes the reply. */
export function answer(message: Buffer, handlers: object): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    try {
      new thrift.TCLIService.Processor(handlers).process(reading(message), new TBinaryProtocol(writing(resolve)));
    } catch (cause) {
      reject(new WireError('the message is not a call of TCLIService', { cause }));
    }
  });
}

export function ask<Name extends Call>(
  exchange: Exchange,
  name: Name,
  request: Request<Name>,
): Promise<Response<Name> & { readonly status: Status }> {
  return new Promise((resolve, reject) => {
    const garbled = (cause: unknown): void => reject(new WireError(`its reply to ${name} cannot be read: ${cause}`));
    const receive = (reply: Buffer): void => {
      const input = reading(reply);
      const { mtype } = input.readMessageBegin();
      client[`recv_${name}`](input, mtype, client.seqid());
    };
    const output = writing((message) => exchange(message).then(receive, reject).catch(garbled));
    const client = new thrift.TCLIService.Client(output, TBinaryProtocol);
    client[name](request, (error: unknown, response: never) => (error ? garbled(error) : resolve(response)));
  });
}
