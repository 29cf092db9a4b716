import { pathToFileURL } from 'node:url';
import { HiveletError } from '../errors';
import { localFileSystem } from '../storage';
import type { FunctionDefinition } from './definition';
import { adaptFunction, causeOf, type TypeParser } from './plugin/adapt';
import type { PluginFunctions } from './plugin/api';
import { isRecord } from './plugin/results';
import { FunctionRegistry, givesWay, keepRegistry } from './registry';

/** What a user's module provides. */
export interface Plugin {
  readonly functions: readonly FunctionDefinition[];
  readonly hooks: readonly ((record: unknown) => void | Promise<void>)[];
}

interface PluginModule {
  readonly functions?: PluginFunctions;
  readonly hooks?: Plugin['hooks'];
  readonly default?: PluginModule;
}

/** Node evaluates a module once in a thread, so its functions are adapted once too. */
const loaded = new Map<string, Promise<Plugin>>();

/** Imports the modules in order, and makes the registry that `functionsOf` gives for them. The paths are absolute. */
export async function loadPlugins(paths: readonly string[], parseType: TypeParser): Promise<Plugin[]> {
  if (paths.length === 0) return [];
  const plugins: Plugin[] = [];
  const registry = new FunctionRegistry();
  for (const path of new Set(paths)) {
    const loading = loaded.get(path) ?? load(path, parseType);
    loaded.set(path, loading);
    const plugin = await loading;
    const taken = plugin.functions.find(({ name }) => {
      const existing = registry.find(name);
      return existing && !givesWay(existing);
    });
    if (taken) throw cannotLoad(path, `there is already a function named ${taken.name}`);
    for (const definition of plugin.functions) registry.add(definition);
    plugins.push(plugin);
  }
  keepRegistry(paths, registry);
  return plugins;
}

const cannotLoad = (path: string, cause: string): HiveletError =>
  new HiveletError('usage', `cannot load the plugin ${path}: ${cause}`);

async function load(path: string, parseType: TypeParser): Promise<Plugin> {
  if (!localFileSystem.stat(path))
    throw new HiveletError('io', `cannot load the plugin ${path}: no such file or directory`);
  try {
    const module: PluginModule = await import(pathToFileURL(path).href);
    const { functions, hooks } = { ...module.default, ...module };
    if (functions === undefined && hooks === undefined) throw new Error('it exports neither functions nor hooks');
    if (hooks !== undefined && !(Array.isArray(hooks) && hooks.every((hook) => typeof hook === 'function'))) {
      throw new Error('hooks must be an array of functions');
    }
    return { functions: definitionsOf(functions ?? {}, parseType), hooks: hooks ?? [] };
  } catch (error) {
    throw cannotLoad(path, causeOf(error));
  }
}

function definitionsOf(functions: PluginFunctions, parseType: TypeParser): FunctionDefinition[] {
  if (!isRecord(functions)) throw new Error('functions must be an object with a key for each function');
  return Object.entries(functions).flatMap(([name, user]) => {
    const definition = adaptFunction(name.toLowerCase(), user, parseType);
    // With no doc, the class name stays out of SHOW FUNCTIONS.
    return user.className
      ? [definition, { ...definition, name: String(user.className), doc: undefined }]
      : [definition];
  });
}
