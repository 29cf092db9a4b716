import { createHmac, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import writeFileAtomic from 'write-file-atomic';
import { explainSystemError, HiveletError } from '../errors';
import { localFileSystem } from '../storage';

/** One line of the file: `name:scrypt:cost:salt:hash`, where the cost is log2(N) and the last two are in base 64. */
const ENTRY = /^([^:]+):scrypt:(1\d|20):([\w+/=]+):([\w+/]{43}=)$/;
const COST = 15;
const HASH_BYTES = 32;

interface Entry {
  readonly cost: number;
  readonly salt: Buffer;
  readonly hash: Buffer;
}

/** A file of users. It is read at each login, so a change needs no restart. */
export class PasswordFile {
  /** HTTP sends the password with every call, and scrypt is slow on purpose. This holds a quick digest of good ones. */
  private readonly verified = new Map<string, Buffer>();
  private readonly digestKey = randomBytes(HASH_BYTES);

  constructor(private readonly path: string) {}

  read(): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    for (const [index, line] of localFileSystem.readAll(this.path).toString().split(/\r?\n/).entries()) {
      if (line === '') continue;
      const [, user, cost, salt, hash] = ENTRY.exec(line) ?? [];
      if (!user) throw new HiveletError('data', `line ${index + 1} of ${this.path} is not a user and a scrypt hash`);
      entries.set(user, { cost: Number(cost), salt: Buffer.from(salt, 'base64'), hash: Buffer.from(hash, 'base64') });
    }
    return entries;
  }

  /** Adds the user, or changes their password. */
  async set(user: string, password: string): Promise<void> {
    if (!/^[^\s:\p{C}]+$/u.test(user)) throw new HiveletError('usage', "a user's name cannot hold a colon or a space");
    if (password === '') throw new HiveletError('usage', 'a password cannot be empty');
    const salt = randomBytes(16);
    const hash = await derive(password, salt, COST);
    const known = localFileSystem.stat(this.path) !== undefined;
    const entries = (known ? this.read() : new Map<string, Entry>()).set(user, { cost: COST, salt, hash });
    const lines = [...entries].map(
      ([name, entry]) =>
        `${name}:scrypt:${entry.cost}:${entry.salt.toString('base64')}:${entry.hash.toString('base64')}\n`,
    );
    try {
      writeFileAtomic.sync(this.path, lines.join(''), known ? {} : { mode: 0o600 });
    } catch (error) {
      throw explainSystemError(error, `write ${this.path}`);
    }
  }

  async verify(user: string, password: string): Promise<boolean> {
    // An unknown user takes as long to refuse as a wrong password.
    const nobody = { cost: COST, salt: this.digestKey, hash: randomBytes(HASH_BYTES) };
    const { cost, salt, hash } = this.read().get(user) ?? nobody;
    const digest = createHmac('sha256', this.digestKey).update(hash).update(password).digest();
    if (this.verified.get(user)?.equals(digest)) return true;
    const right = timingSafeEqual(await derive(password, salt, cost), hash);
    if (right) this.verified.set(user, digest);
    return right;
  }
}

function derive(password: string, salt: Buffer, cost: number): Promise<Buffer> {
  const options = { N: 2 ** cost, r: 8, p: 1, maxmem: 2 ** (cost + 11) };
  return new Promise((resolve, reject) =>
    scrypt(password, salt, HASH_BYTES, options, (error, hash) => (error ? reject(error) : resolve(hash))),
  );
}
