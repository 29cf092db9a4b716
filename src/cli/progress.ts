import { expectCleanup } from '../errors/interruption';
import { sizeText } from '../errors/wording';
import type { Progress } from '../session/connection';
import { tell } from './output';

/** Quick statements show no bar at all. */
const DELAY_MS = 400;
const FRAME_MS = 100;
const BAR_CELLS = 30;
const ERASE_LINE = '\r\x1b[K';

/** One line on a terminal that shows how much of its input a statement has read. */
export class ProgressBar {
  private timer: NodeJS.Timeout | undefined;
  private visible = false;

  constructor(private readonly terminal: { readonly columns: number }) {
    process.on('exit', () => this.erase());
  }

  follow(progress: () => Progress): void {
    this.stop();
    const start = Date.now();
    this.timer = setInterval(() => {
      const elapsed = Date.now() - start;
      if (elapsed < DELAY_MS) return;
      expectCleanup();
      // A line that wraps could not be erased.
      tell(ERASE_LINE + progressLine(progress(), elapsed).slice(0, (this.terminal.columns || 80) - 1));
      this.visible = true;
    }, FRAME_MS).unref();
  }

  /** Makes room for a message. The next frame draws the bar again. */
  erase(): void {
    if (this.visible) tell(ERASE_LINE);
    this.visible = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.erase();
  }
}

export function progressLine({ done, total }: Progress, milliseconds: number): string {
  const time = `${(milliseconds / 1000).toFixed(1)} s`;
  // The size of a pipe is not known.
  if (total === 0 || done > total) return `${sizeText(done)} read, ${time}`;
  const cells = Math.floor((BAR_CELLS * done) / total);
  const bar = '█'.repeat(cells).padEnd(BAR_CELLS, '░');
  return `${bar} ${Math.floor((100 * done) / total)}% of ${sizeText(total)} read, ${time}`;
}
