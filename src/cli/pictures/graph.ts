import { printable } from '../../errors/wording';

/** Boxes and arrows, for any renderer. Ids are ours and safe anywhere; all other text may be a user's. */
export interface Graph {
  readonly direction: 'TB' | 'LR';
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export interface Box {
  readonly id: string;
  readonly title: string;
  readonly subtitle?: string;
  readonly tone: Tone;
  readonly rows: readonly BoxRow[];
}

export interface BoxRow {
  /** Arrows can only end at a row that has one. */
  readonly id?: string;
  readonly name?: string;
  readonly code?: string;
  readonly highlighted?: boolean;
}

export interface Arrow {
  readonly from: End;
  readonly to: End;
  readonly label?: string;
  readonly stroke: Stroke;
}

export interface End {
  readonly box: string;
  readonly row?: string;
}

export type Tone = keyof typeof TONES;
export type Stroke = 'plain' | 'strong' | 'dashed';

export const TONES = {
  blue: { line: '#3b74b9', fill: '#dceafb' },
  green: { line: '#2f8a57', fill: '#d9f2e3' },
  amber: { line: '#b9812a', fill: '#fdeecf' },
  violet: { line: '#7d5bbe', fill: '#e9e1f9' },
  grey: { line: '#7b8794', fill: '#eceff3' },
} as const;

export const INK = '#1f2933';
export const HIGHLIGHT = '#fff3a3';

const LINE_WIDTH = 44;
const MAX_LINES = 5;
const LINE = new RegExp(`\\S.{0,${LINE_WIDTH - 1}}(?= |$)|\\S.{0,${LINE_WIDTH - 1}}`, 'gu');

/** Text as a few short lines, broken at spaces where it can be, with no character that XML forbids. */
export function linesOf(text: string): string[] {
  const lines =
    printable(text)
      .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
      .match(LINE) ?? [];
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), `${lines[MAX_LINES - 1]} …`] : lines;
}
