import type { Socket } from 'node:net';
import { Channel, SASL } from '../wire/channel';
import { WireError } from '../wire/failure';
import { PROTOCOL, STATUS } from '../wire/tcli';
import { answer } from '../wire/thrift';
import type { Caller } from './client-session';
import { clientFailureOf } from './failures';
import { type Gate, refusalText } from './gate';
import { IdleTimer } from './handles';
import type { Service } from './service';

/** What both transports need. */
export interface Reception {
  readonly gate: Gate;
  readonly service: Service;
  readonly maxMessageBytes: number;
  /** A connection that has no call in progress for this long is closed. */
  readonly idleMs: number;
  /** Lifts the deadline by which a new connection must have logged in. */
  welcome(socket: Socket): void;
}

let linksMade = 0;

/** Answers one connection's calls in turn, until it ends. Its sessions end with it. */
export async function serveBinary(socket: Socket, usesSasl: boolean, reception: Reception): Promise<void> {
  const { gate, service, maxMessageBytes, idleMs, welcome } = reception;
  const idle = new IdleTimer(idleMs, () => socket.destroy());
  const channel = new Channel(socket, maxMessageBytes);
  let caller: Caller | undefined;
  try {
    if (!usesSasl && !gate.isOpen) {
      const reason = refusalText(gate.wrongMethod(), socket.remoteAddress);
      return await channel.write(await refuseCall(await channel.read(), reason));
    }
    const user = usesSasl ? await logIn(channel, gate, socket.remoteAddress) : undefined;
    caller = { user, link: ++linksMade };
    // A statement may be running, with nobody reading from the socket.
    socket.once('close', service.drop.bind(service, caller));
    for (;;) {
      const message = await channel.read();
      welcome(socket);
      await channel.write(await idle.during(service.call.bind(service, message, caller)));
    }
  } catch (error) {
    if (!(error instanceof WireError)) clientFailureOf(error);
  } finally {
    // Calls that were read ahead may have opened a session since the socket closed.
    if (caller) service.drop(caller);
    idle.stop();
    socket.destroySoon();
  }
}

async function logIn(channel: Channel, gate: Gate, address: string | undefined): Promise<string> {
  try {
    const user = await gate.saslUser(channel);
    channel.writeSasl(SASL.complete);
    return user;
  } catch (error) {
    if (!(error instanceof WireError)) channel.writeSasl(SASL.bad, refusalText(error, address));
    throw new WireError('the login failed');
  }
}

/** Tells a client that speaks no SASL why it cannot open a session, in the one way that it understands. */
function refuseCall(message: Buffer, errorMessage: string): Promise<Buffer> {
  const status = { statusCode: STATUS.error, sqlState: '28000', errorMessage };
  return answer(message, { OpenSession: (_request: object) => ({ status, serverProtocolVersion: PROTOCOL.v6 }) });
}
