import { accessSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { explainSystemError, HiveletError } from '../errors';
import { adaptFunction, causeOf, type TypeParser } from './plugin/adapt';
import type { PluginFunctions } from './plugin/api';
import { isRecord } from './plugin/results';
import { findFunction, registerFunction } from './registry';

/** A user's module, whose functions are now in the registry. */
export interface Plugin {
  readonly path: string;
  readonly hooks: readonly ((record: unknown) => void | Promise<void>)[];
}

interface PluginModule {
  readonly functions?: PluginFunctions;
  readonly hooks?: Plugin['hooks'];
  readonly default?: PluginModule;
}

const loaded = new Map<string, Promise<Plugin>>();

/** Imports each module once in this thread, in order. The paths are absolute. */
export async function loadPlugins(paths: readonly string[], parseType: TypeParser): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  for (const path of new Set(paths)) {
    const plugin = loaded.get(path) ?? load(path, parseType);
    loaded.set(path, plugin);
    plugins.push(await plugin);
  }
  return plugins;
}

async function load(path: string, parseType: TypeParser): Promise<Plugin> {
  try {
    accessSync(path);
  } catch (error) {
    throw explainSystemError(error, `load the plugin ${path}`);
  }
  try {
    const module: PluginModule = await import(pathToFileURL(path).href);
    const { functions, hooks } = { ...module.default, ...module };
    if (functions === undefined && hooks === undefined) throw new Error('it exports neither functions nor hooks');
    if (hooks !== undefined && !(Array.isArray(hooks) && hooks.every((hook) => typeof hook === 'function'))) {
      throw new Error('hooks must be an array of functions');
    }
    register(functions ?? {}, parseType);
    return { path, hooks: hooks ?? [] };
  } catch (error) {
    throw new HiveletError('usage', `cannot load the plugin ${path}: ${causeOf(error)}`);
  }
}

function register(functions: PluginFunctions, parseType: TypeParser): void {
  if (!isRecord(functions)) throw new Error('functions must be an object with a key for each function');
  const definitions = Object.entries(functions).flatMap(([name, user]) => {
    const definition = adaptFunction(name.toLowerCase(), user, parseType);
    // With no doc, the class name stays out of SHOW FUNCTIONS.
    return user.className
      ? [definition, { ...definition, name: String(user.className), doc: undefined }]
      : [definition];
  });
  const taken = definitions.find(({ name }) => findFunction(name));
  if (taken) throw new Error(`there is already a function named ${taken.name}`);
  for (const definition of definitions) registerFunction(definition);
}
