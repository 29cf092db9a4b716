import { thrift } from 'hive-driver';
import { TBinaryProtocol, TFramedTransport, Thrift } from 'thrift';
import { WireError } from './failure';
import type { Call, Request, Response, Status } from './tcli';
import { type FetchedPages, writeRowSet } from './thrift/row-set';

const FRAME_HEADER = 4;

/** Sends one message and gives the reply. */
export type Exchange = (message: Buffer) => Promise<Buffer>;

const reading = (message: Buffer): TBinaryProtocol => new TBinaryProtocol(new TFramedTransport(message));

function writing(deliver: (message: Buffer) => void): TFramedTransport {
  return new TFramedTransport(undefined, (frame) => frame && deliver(frame.subarray(FRAME_HEADER)));
}

/** What a server's handler of FetchResults gives. */
export interface Fetched {
  readonly hasMoreRows: boolean;
  readonly rowSet: FetchedPages;
}

export type CallHandlers = Readonly<Record<string, (request: never) => Promise<Partial<Fetched>> | object>>;

/** Decodes a call, has the handler of that name answer it, and encodes the reply. */
export function answer(message: Buffer, handlers: CallHandlers): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    try {
      const { fname: name, rseqid: sequence } = reading(message).readMessageBegin();
      if (!Object.hasOwn(handlers, name))
        return resolve(encoded((output) => writeUnknownMethod(output, name, sequence)));
      let rowSet: FetchedPages | undefined;
      const handle = async (request: never): Promise<object> => {
        const response: Partial<Fetched> = await handlers[name](request);
        rowSet = response.rowSet;
        return response;
      };
      const output = writing((reply) => resolve(rowSet ? withRowSet(reply, rowSet) : reply));
      new thrift.TCLIService.Processor({ [name]: handle }).process(reading(message), new TBinaryProtocol(output));
    } catch (cause) {
      reject(new WireError('the message is not a call of TCLIService', { cause }));
    }
  });
}

/**
 * Clients try newer or older calls first, and fall back only on an exception of this type. The generated code's own
 * exception leaves its type out.
 */
function writeUnknownMethod(output: TBinaryProtocol, name: string, sequence: number): void {
  output.writeMessageBegin(name, Thrift.MessageType.EXCEPTION, sequence);
  output.writeFieldBegin('message', Thrift.Type.STRING, 1);
  output.writeString(`Invalid method name: '${name}'`);
  output.writeFieldBegin('type', Thrift.Type.I32, 2);
  output.writeI32(Thrift.TApplicationExceptionType.UNKNOWN_METHOD);
  output.writeFieldStop();
}

/** A reply ends with two stop bytes, the response's and its wrapper's. One more field can go just before them. */
function withRowSet(reply: Buffer, rowSet: FetchedPages): Buffer {
  return encoded((output) => {
    output.getTransport().write(reply.subarray(0, -2));
    writeRowSet(output, rowSet);
    output.getTransport().write(reply.subarray(-2));
  });
}

function encoded(write: (output: TBinaryProtocol) => void): Buffer {
  let message: Buffer = Buffer.alloc(0);
  const output = new TBinaryProtocol(
    writing((bytes) => {
      message = bytes;
    }),
  );
  write(output);
  output.flush();
  return message;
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
