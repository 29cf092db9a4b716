import { tmpdir } from 'node:os';
import { didYouMean, HiveletError } from '../errors';
import { HIDDEN, isSecretSetting } from '../errors/secrets';
import { namesOfSetting, SETTINGS, setting } from '../settings';
import { checkSupported } from '../settings/unsupported';
import { type Substitution, substituteVariables } from './substitution';

type Namespace = 'hiveconf' | 'hivevar' | 'system' | 'env';

export interface VariablesOptions {
  /** The settings that the session starts with, as `--hiveconf` gives them. RESET goes back to these. */
  readonly settings?: Iterable<readonly [string, string]>;
  /** The variables that the session starts with, as `--hivevar` gives them. */
  readonly variables?: Iterable<readonly [string, string]>;
  readonly user: string;
  readonly cwd: string;
  /** Absent if the session may not read it. */
  readonly environment?: NodeJS.ProcessEnv;
  /** False if the session may not raise the limits that it starts with. */
  readonly tuning?: boolean;
  /** The session is a client's, and reaches S3 as the server's operator has chosen. */
  readonly isRestricted?: boolean;
  /** The statements run on another server, which may follow settings that hivelet does not. */
  readonly isRemote?: boolean;
}

export type SavedVariables = Readonly<Record<'settings' | 'hivevar' | 'system', ReadonlyMap<string, string>>>;

/** A restricted client may lower these limits, but not raise them. */
const LIMITING = [
  'hive.exec.max.dynamic.partitions',
  'hive.join.cache.size',
  'hive.join.emit.interval',
  'hive.skewjoin.key',
] as const;

/** A client may not change these, which decide how much of the machine a statement takes. */
const TUNING = /^hivelet\.(?!text\.)/;

/** With these, a client could have the server send its signed requests to any host. */
const S3_ACCESS =
  /^fs\.s3a\.(bucket\..+\.)?(endpoint(\.region)?|(access|secret)\.key|session\.token|path\.style\.access|aws\.credentials\.provider|connection\.ssl\.enabled)$/;

/** Hive's four namespaces of names that SET assigns and `${…}` reads. */
export class Variables {
  readonly settings = new Map<string, string>();
  private readonly initialSettings: ReadonlyMap<string, string>;
  private readonly hivevar: Map<string, string>;
  private readonly system: Map<string, string>;

  constructor(private readonly options: VariablesOptions) {
    this.hivevar = new Map(options.variables);
    this.system = new Map([['user.name', options.user]]);
    if (options.environment) this.system.set('user.dir', options.cwd).set('java.io.tmpdir', tmpdir());
    for (const [key, value] of options.settings ?? []) this.assign(key, value);
    this.initialSettings = new Map(this.settings);
  }

  /** The settings by which S3 is reached. A client's never count, however they came to be set. */
  get s3Settings(): ReadonlyMap<string, string> {
    return this.options.isRestricted ? this.initialSettings : this.settings;
  }

  save(): SavedVariables {
    return { settings: this.settings, hivevar: this.hivevar, system: this.system };
  }

  restore(saved: SavedVariables): void {
    for (const namespace of ['settings', 'hivevar', 'system'] as const) {
      this[namespace].clear();
      for (const [name, value] of saved[namespace]) this[namespace].set(name, value);
    }
  }

  substitute(text: string): Substitution {
    const enabled = setting(this, 'hive.variable.substitute');
    const substitution = substituteVariables(text, (key) =>
      enabled ? this.lookUp(...qualify(key, 'hivevar')) : undefined,
    );
    return enabled ? substitution : { ...substitution, unset: [] };
  }

  set(key: string, value: string): void {
    const [namespace, name] = qualify(key, 'hiveconf');
    if (namespace === 'hiveconf') this.checkAllowed(name, value);
    this.assign(key, value);
  }

  /** A copy of the settings, with these on top. */
  overlaid(overlay: Iterable<readonly [string, string]> = []): Map<string, string> {
    const settings = new Map(this.settings);
    for (const [name, value] of overlay) {
      this.checkAllowed(name, value);
      this.checkValue(name, value);
      for (const each of namesOfSetting(name)) settings.set(each, value);
    }
    return settings;
  }

  private checkAllowed(name: string, value: string): void {
    if (this.options.isRestricted && S3_ACCESS.test(name)) {
      throw new HiveletError('permission', `this session may not change ${name}`, {
        hint: "the server's operator chooses how S3 is reached, with --hiveconf",
      });
    }
    if (this.options.tuning !== false) return;
    const limit = LIMITING.find((each) => each === name);
    const raises =
      limit &&
      setting({ settings: new Map([[name, value]]) }, limit) > setting({ settings: this.initialSettings }, limit);
    if (!raises && !TUNING.test(name)) return;
    throw new HiveletError('permission', `this session may not ${raises ? 'raise' : 'change'} ${name}`, {
      hint: "the server's operator can allow it with --allow tuning",
    });
  }

  private checkValue(name: string, value: string): void {
    if (!this.options.isRemote) checkSupported(name, value);
    checkSetting(name, value);
  }

  private assign(key: string, value: string): void {
    const [namespace, name] = qualify(key, 'hiveconf');
    if (namespace === 'env') throw new HiveletError('semantic', 'variables of the environment cannot be set');
    if (namespace === 'hiveconf') this.checkValue(name, value);
    if (namespace === 'hiveconf') for (const each of namesOfSetting(name)) this.settings.set(each, value);
    else this[namespace].set(name, value);
  }

  /** Puts back the settings with these keys, or all of the engine's own. As in Hive, a script's own names stay. */
  reset(keys: readonly string[]): void {
    for (const key of keys.length > 0
      ? keys.flatMap(namesOfSetting)
      : [...this.settings.keys()].filter(isEngineSetting)) {
      const initial = this.initialSettings.get(key);
      if (initial === undefined) this.settings.delete(key);
      else this.settings.set(key, initial);
    }
  }

  /** What `SET key` prints, or a bare `SET`. */
  show(key?: string): string[] {
    if (key === undefined) {
      const keys = [
        ...new Set([...Object.keys(SETTINGS), ...this.settings.keys()].sort()),
        ...[...this.hivevar.keys()].sort().map((name) => `hivevar:${name}`),
        ...[...this.system.keys()].sort().map((name) => `system:${name}`),
      ];
      return keys.flatMap((each) => this.show(each));
    }
    const value = this.lookUp(...qualify(key, 'hiveconf')) ?? this.hivevar.get(key);
    return [value === undefined ? `${key} is undefined` : `${key}=${isSecretSetting(key) ? HIDDEN : value}`];
  }

  private lookUp(namespace: Namespace, name: string): string | undefined {
    if (this.options.isRestricted && namespace === 'hiveconf' && isSecretSetting(name))
      return this.settings.has(name) ? HIDDEN : undefined;
    if (namespace === 'hiveconf') return this.settings.get(name) ?? (isKnown(name) ? `${SETTINGS[name]}` : undefined);
    if (namespace !== 'env') return this[namespace].get(name);
    const { environment } = this.options;
    if (!environment) throw new HiveletError('permission', `this session may not read env:${name}`);
    return Object.hasOwn(environment, name) ? environment[name] : undefined;
  }
}

function qualify(key: string, fallback: Namespace): [Namespace, string] {
  const match = /^(hiveconf|hivevar|system|env):(.*)$/s.exec(key);
  return match ? [match[1] as Namespace, match[2]] : [fallback, key];
}

function isEngineSetting(name: string): boolean {
  return /^(hive|hivelet|mapred|mapreduce)\./.test(name) && !name.startsWith('hive.added.');
}

/** What SHOW CONF prints. */
export function defaultSettingOf(name: string): string {
  if (isKnown(name)) return `${SETTINGS[name]}`;
  const hint = didYouMean(name, Object.keys(SETTINGS));
  throw new HiveletError('semantic', `${name} is not one of the settings that hivelet uses`, { hint });
}

function isKnown(name: string): name is keyof typeof SETTINGS {
  return Object.hasOwn(SETTINGS, name);
}

/** Refuses a bad value where it is set, so that it cannot fail some later statement. */
function checkSetting(name: string, text: string): void {
  if (!isKnown(name)) return;
  const value = setting({ settings: new Map([[name, text]]) }, name);
  const refuse = (expected: string): never => {
    throw new HiveletError('semantic', `${name} must be ${expected}, not '${text}'`);
  };
  if (name === 'hive.fetch.task.conversion' && !/^(none|minimal|more)$/i.test(`${value}`)) {
    refuse('none, minimal or more');
  }
  if (name === 'hive.test.currenttimestamp' && value !== '' && Number.isNaN(localInstant(`${value}`))) {
    refuse('a time such as 2024-03-05 09:30:00');
  }
  if (name.startsWith('hivelet.') && typeof value === 'number' && value < 1) refuse('1 or more');
}

/** When a statement starts: now, unless the clock is fixed as in Hive's own tests. */
export function currentTime(variables: Variables): number {
  const fixed = setting(variables, 'hive.test.currenttimestamp');
  return fixed === '' ? Date.now() : localInstant(fixed);
}

function localInstant(text: string): number {
  const match = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d(?:\.\d+)?))?$/.exec(text);
  return match ? Date.parse(`${match[1]}T${match[2] ?? '00:00:00'}`) : Number.NaN;
}
