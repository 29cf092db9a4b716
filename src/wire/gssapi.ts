import { HiveletError } from '../errors';
import { optionalPackage } from './optional';

export interface Principals {
  readonly client: string;
  readonly service: string;
}

/** The first byte of SASL GSSAPI's last exchange is a set of security layers. We use none: TLS does that job. */
export const NO_SECURITY_LAYER = 1;

type Pointer = unknown;
/** Where C writes a result. */
type Out<T> = [T];
type Native = (...args: unknown[]) => number;

interface GssBuffer {
  length?: number;
  value?: Pointer;
}

interface Koffi {
  load(path: string): { func(name: string, result: string, parameters: unknown[]): Native };
  struct(fields: Record<string, string>): unknown;
  pointer(type: unknown): unknown;
  out(type: unknown): unknown;
  inout(type: unknown): unknown;
  decode(pointer: Pointer, type: string, count: number): ArrayLike<number>;
}

/** RFC 2744's functions, without their `gss_` and their first parameter, the minor status. */
const SIGNATURES = {
  import_name: 'bytes oid out-pointer',
  display_name: 'pointer out-bytes pointer',
  init_sec_context: 'pointer inout-pointer pointer pointer int int pointer bytes pointer out-bytes pointer pointer',
  accept_sec_context: 'inout-pointer pointer bytes pointer pointer pointer out-bytes pointer pointer pointer',
  inquire_context: 'pointer out-pointer out-pointer pointer pointer pointer pointer pointer',
  wrap: 'pointer int int bytes pointer out-bytes',
  unwrap: 'pointer bytes out-bytes pointer pointer',
  display_status: 'int int pointer out-int out-bytes',
  release_buffer: 'bytes',
  release_name: 'inout-pointer',
  delete_sec_context: 'inout-pointer pointer',
};

type FunctionName = keyof typeof SIGNATURES;

const LIBRARY = 'libgssapi_krb5.so.2';
const CONTINUE_NEEDED = 1;
const MUTUAL_AUTHENTICATION = 2;
const STATUS_KIND = { major: 1, minor: 2 };
/** 1.2.840.113554.1.2.2.1: a name of the form `service/host@REALM`. */
const PRINCIPAL_NAME = '2a864886f71201020201';

let library: Library | undefined;

export function loadGssapi(): Library {
  library ??= new Library(optionalPackage('koffi', 'Kerberos on the binary transport'));
  return library;
}

class Library {
  private readonly functions: Record<string, Native>;

  constructor(private readonly koffi: Koffi) {
    const bytes = koffi.pointer(koffi.struct({ length: 'size_t', value: 'void *' }));
    const types: Record<string, unknown> = {
      int: 'uint32_t',
      pointer: 'void *',
      bytes,
      oid: koffi.pointer(koffi.struct({ length: 'uint32_t', value: 'void *' })),
      'out-int': koffi.out('uint32_t *'),
      'out-bytes': koffi.out(bytes),
      'out-pointer': koffi.out('void **'),
      'inout-pointer': koffi.inout('void **'),
    };
    const system = openSystemLibrary(koffi);
    const bind = ([name, signature]: [string, string]): [string, Native] => {
      const parameters = `out-int ${signature}`.split(' ').map((word) => types[word]);
      return [name, system.func(`gss_${name}`, 'uint32_t', parameters)];
    };
    this.functions = Object.fromEntries(Object.entries(SIGNATURES).map(bind));
  }

  /** Says whether the function is done, or needs another token. */
  call(name: FunctionName, ...args: unknown[]): boolean {
    const minor: Out<number> = [0];
    const major = this.functions[name](minor, ...args);
    if (major === 0 || major === CONTINUE_NEEDED) return major === 0;
    const text: GssBuffer = {};
    const [code, kind] = minor[0] === 0 ? [major, STATUS_KIND.major] : [minor[0], STATUS_KIND.minor];
    this.functions.display_status([0], code, kind, null, [0], text);
    throw new HiveletError('permission', `Kerberos failed: ${this.claim(text)}`, { hint: 'kinit gets a ticket' });
  }

  /** Copies what the library has allocated, and frees it. */
  claim(buffer: GssBuffer): Buffer {
    if (!buffer.length) return Buffer.alloc(0);
    const bytes = Buffer.from(Uint8Array.from(this.koffi.decode(buffer.value, 'uint8_t', buffer.length)));
    this.functions.release_buffer([0], buffer);
    return bytes;
  }
}

function openSystemLibrary(koffi: Koffi): ReturnType<Koffi['load']> {
  try {
    return koffi.load(LIBRARY);
  } catch {
    throw new HiveletError('unsupported', `Kerberos needs MIT's ${LIBRARY}, which cannot be loaded`, {
      hint: "Debian's package is libgssapi-krb5-2",
    });
  }
}

const lend = (value: Buffer): GssBuffer => ({ length: value.length, value });

/** One end of a Kerberos login: the client's if it is given the service's principal, else the server's. */
export class SecurityContext {
  established = false;
  private readonly gss = loadGssapi();
  private readonly context: Out<Pointer> = [null];
  private readonly target: Out<Pointer> = [null];

  constructor(service?: string) {
    if (service === undefined) return;
    this.gss.call('import_name', lend(Buffer.from(service)), lend(Buffer.from(PRINCIPAL_NAME, 'hex')), this.target);
  }

  /** Takes the other end's token, and gives the one to send back. */
  step(token: Buffer): Buffer {
    const { gss, context } = this;
    const [target] = this.target;
    const [input, out] = [lend(token), {}];
    const flags = MUTUAL_AUTHENTICATION;
    this.established = target
      ? gss.call('init_sec_context', null, context, target, null, flags, 0, null, input, null, out, null, null)
      : gss.call('accept_sec_context', context, null, input, null, null, null, out, null, null, null);
    return gss.claim(out);
  }

  wrap(message: Buffer): Buffer {
    const out = {};
    this.gss.call('wrap', this.context[0], 0, 0, lend(message), null, out);
    return this.gss.claim(out);
  }

  unwrap(token: Buffer): Buffer {
    const out = {};
    this.gss.call('unwrap', this.context[0], lend(token), out, null, null);
    return this.gss.claim(out);
  }

  principals(): Principals {
    const names: Out<Pointer>[] = [[null], [null]];
    this.gss.call('inquire_context', this.context[0], ...names, null, null, null, null, null);
    const [client, service] = names.map((name) => {
      const text = {};
      this.gss.call('display_name', name[0], text, null);
      this.gss.call('release_name', name);
      return this.gss.claim(text).toString();
    });
    return { client, service };
  }

  close(): void {
    if (this.target[0]) this.gss.call('release_name', this.target);
    if (this.context[0]) this.gss.call('delete_sec_context', this.context, null);
  }
}
