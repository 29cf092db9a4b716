/** The other end broke the protocol, or left. There is nothing more to say to it. */
export class WireError extends Error {}

/** Throws what a socket reported as a `WireError`. A failure to reach several addresses has a code and no message. */
export function broken({ message, code }: NodeJS.ErrnoException): never {
  throw new WireError(message.trim() || code);
}
