import { HiveletError } from '../../errors';
import { counted } from '../../errors/wording';
import { runScript } from '../../session/run-script';
import type { ScriptStatement } from '../../session/script';
import { reportError, reportNotice } from '../messages';
import type { SessionFlags } from '../options';
import { STDERR, tell, terminalAt } from '../output';
import { connect, scriptFile } from '../setup';

/** A pattern, since the statement may be one that does not parse. */
const CREATED_NAME =
  /^create\s+(?:(?:temporary|external|or\s+replace)\s+)*(?:table|view)\s+(?:if\s+not\s+exists\s+)?(?:[^\s.(]+\.)?`?(\w+)/i;

/** The scripts share one session, so that each sees the tables that those before it would have made. */
export async function check(files: readonly string[], flags: SessionFlags): Promise<boolean> {
  const connection = await connect(flags, { dry: 'catalog', readsRows: true });
  let errors = 0;
  const unmade = new Set<string>();
  const onError = async (error: HiveletError, statement?: ScriptStatement): Promise<void> => {
    const followsOn = unmade.has(error.details.missingTable?.toLowerCase() ?? '');
    const created = statement && CREATED_NAME.exec(statement.text)?.[1];
    if (created) unmade.add(created.toLowerCase());
    if (followsOn) return;
    errors++;
    await reportError(error);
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
