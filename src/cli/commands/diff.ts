import { type Difference, differs, findDifference } from '../../diff';
import { differenceJson } from '../../diff/json';
import { operandOf } from '../../diff/operands';
import { findShadowDifference } from '../../diff/shadow';
import { differenceLines } from '../../diff/text';
import { HiveletError } from '../../errors';
import { drain, runScripts } from '../../session/run-script';
import type { DiffFlags } from '../diff-options';
import { printLines, ReaderLeft, STDOUT } from '../output';
import { paletteFor } from '../palette';
import { Presenter } from '../presenter';
import { connect, scriptFile } from '../setup';

const DEFAULT_EXAMPLES = 5;

/** Says whether the two are the same. */
export async function diff(a: string, b: string | undefined, flags: DiffFlags): Promise<boolean> {
  try {
    const difference = await differenceOf(a, b, flags);
    await show(difference, flags);
    return !differs(difference);
  } catch (error) {
    // Exit code 1 means that they differ. As with diff(1), all trouble gives 2, which is the code of wrong usage.
    throw error instanceof HiveletError ? new HiveletError('usage', error.message, error.details) : error;
  }
}

async function differenceOf(a: string, b: string | undefined, flags: DiffFlags): Promise<Difference> {
  const session = await connect(flags, { readsRows: true });
  const { key = [], ignore = [], where, examples = DEFAULT_EXAMPLES } = flags;
  const tolerance = { relative: flags.tolerance, absolute: flags.absoluteTolerance };
  return new Presenter({ silent: flags.silent }).present(async ({ onStart, onNotice }) => {
    await runScripts(session, (flags.init ?? []).map(scriptFile), { onStart, onNotice, onResult: drain });
    const options = { key, ignore, where, tolerance, examples, onStart, onNotice };
    if (b === undefined) return findShadowDifference(session, a, options);
    return findDifference(session, { a: operandOf(a, '<a>', session), b: operandOf(b, '<b>', session) }, options);
  });
}

async function show(difference: Difference, { format }: DiffFlags): Promise<void> {
  const lines =
    format === 'json' ? [differenceJson(difference)] : differenceLines(difference, await paletteFor(STDOUT));
  await printLines(lines).catch((error) => {
    // The exit code must tell the truth, also to a reader that stops early.
    if (!(error instanceof ReaderLeft)) throw error;
  });
}
