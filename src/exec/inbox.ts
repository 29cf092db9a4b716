import type { ResultChunk } from './operators/deliver';

interface Letter {
  readonly chunk: ResultChunk;
  readonly taken: () => void;
}

/** Puts the chunks that threads send back in the order of their pieces. */
export class Inbox {
  private readonly byPiece = new Map<number, Letter[]>();
  private wake: (() => void) | undefined;
  private isComplete = false;
  private isShut = false;

  constructor(private piece: number) {}

  readonly receive = (chunk: ResultChunk): Promise<void> =>
    new Promise((taken) => {
      if (this.isShut) return taken();
      this.byPiece.set(chunk.piece, [...(this.byPiece.get(chunk.piece) ?? []), { chunk, taken }]);
      this.wake?.();
    });

  /** Says that no more chunks will come. */
  complete(): void {
    this.isComplete = true;
    this.wake?.();
  }

  /** A chunk counts as taken when the next is asked for. */
  async *chunks(): AsyncGenerator<ResultChunk> {
    for (;;) {
      const letter = this.byPiece.get(this.piece)?.[0];
      if (letter?.chunk.hasFailed) return this.shut();
      if (letter) {
        yield letter.chunk;
        this.byPiece.get(this.piece)?.shift();
        if (letter.chunk.endsPiece) this.byPiece.delete(this.piece++);
        letter.taken();
      } else if (this.isComplete) return;
      else {
        await new Promise<void>((wake) => {
          this.wake = wake;
        });
      }
    }
  }

  /** Lets go of every thread that is waiting for the client. */
  shut(): void {
    this.isShut = true;
    for (const letters of this.byPiece.values()) for (const { taken } of letters) taken();
    this.byPiece.clear();
  }
}
