import { type MessagePort, parentPort } from 'node:worker_threads';
import { setInterruptionGuard } from '../../errors/interruption';
import { runStage } from '../driver';
import type { ResultChunk } from '../operators/deliver';
import { StageControl } from '../stage-control';
import { Workspace } from '../workspace';
import type { FromWorker, ToWorker } from './messages';

const port = parentPort as MessagePort;
const workspaces = new Map<number, Workspace>();
/** For each running stage, what to call as each of its chunks is taken. */
const untaken = new Map<number, (() => void)[]>();

const reply = (message: FromWorker): void => port.postMessage(message);

setInterruptionGuard({ expectCleanup: () => reply({ kind: 'expectCleanup' }) });

async function help({ stageId, job, stage }: Extract<ToWorker, { kind: 'stage' }>): Promise<void> {
  if (job.context.plugins.length > 0) {
    const [{ loadPlugins }, { parseType }] = await Promise.all([
      import('../../functions/plugin'),
      import('../../parser'),
    ]);
    await loadPlugins(job.context.plugins, parseType);
  }
  if (!new StageControl(stage.control, job.counters).join()) return;
  const workspace = workspaces.get(job.id) ?? new Workspace(job);
  workspaces.set(job.id, workspace);
  const waiting: (() => void)[] = [];
  untaken.set(stageId, waiting);
  const send = (chunk: ResultChunk): Promise<void> => {
    reply({ kind: 'chunk', stageId, chunk });
    return new Promise((taken) => waiting.push(taken));
  };
  reply({ kind: 'outcome', stageId, outcome: await runStage(stage, workspace, send) });
  untaken.delete(stageId);
}

port.on('message', (message: ToWorker) => {
  if (message.kind === 'stage') help(message);
  else if (message.kind === 'taken') untaken.get(message.stageId)?.shift()?.();
  else {
    workspaces.get(message.jobId)?.close();
    workspaces.delete(message.jobId);
  }
});
reply({ kind: 'started' });
