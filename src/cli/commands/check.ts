import { HiveletError } from '../../core/errors';
import { counted } from '../../core/wording';
import { runScript } from '../../session/run-script';
import { reportError, reportNotice } from '../messages';
import type { SessionFlags } from '../options';
import { STDERR, tell, terminalAt } from '../output';
import { connect, scriptFile } from '../setup';

/** The scripts share one session, so that each sees the tables that those before it would have made. */
export async function check(files: readonly string[], flags: SessionFlags): Promise<boolean> {
  const connection = await connect(flags, { dry: 'catalog', readsRows: true });
  let errors = 0;
  const onError = (error: HiveletError): Promise<void> => {
    errors++;
    return reportError(error);
  };
  for (const file of [...(flags.init ?? []), ...files]) {
    try {
      await runScript(connection, scriptFile(file), { onError, onNotice: reportNotice });
    } catch (error) {
      if (!(error instanceof HiveletError)) throw error;
      await onError(error);
    }
  }
  if (!flags.silent && terminalAt(STDERR)) tell(`${counted(errors, 'error')} in ${counted(files.length, 'file')}\n`);
  return errors === 0;
}
