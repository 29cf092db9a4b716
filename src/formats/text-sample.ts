// A text file says nothing of itself, so its statistics come from a few short stretches, spread from its start to its
// end. Cells are found by splitting at the delimiter, with no regard for quotes: a wrong cell only blurs an estimate.
import { type ListedFile, readRangeAtOnce } from '../storage';
import { type DataType, isNumeric } from '../types';
import type { ColumnStatistics, Measurement } from '../types/statistics';
import type { FormatSpec, InputFile } from './spec';

const STRETCHES = 12;
const STRETCH_BYTES = 2048;
const MILLISECONDS_PER_DAY = 86_400e3;

interface CellLayout {
  readonly delimiter: string;
  readonly nullText: string;
  /** Where the table's column is in a line. */
  positionOf(index: number): number | undefined;
}

export function sampleText(file: InputFile): Measurement {
  const { stretches, lineBytes } = readStretches(file);
  const rows = file.size / lineBytes;
  const layout = layoutOf(file.format);
  let cells: string[][][] | undefined;
  return {
    rows,
    bytes: file.size,
    column({ type }, index): ColumnStatistics | undefined {
      const position = layout?.positionOf(index);
      if (!layout || position === undefined) return undefined;
      cells ??= stretches.map((lines) => lines.map((line) => line.split(layout.delimiter)));
      return statisticsOfCells(cells, position, layout.nullText, type, rows);
    },
  };
}

/** The whole lines of each stretch. A small file is read whole, and each of its lines is a stretch. */
function readStretches(file: ListedFile): { stretches: string[][]; lineBytes: number } {
  const linesAt = (offset: number, length: number): string[] =>
    readRangeAtOnce(file, offset, length).toString('latin1').split('\n');
  if (file.size <= STRETCHES * STRETCH_BYTES) {
    const lines = linesAt(0, file.size).filter(Boolean);
    return { stretches: lines.map((line) => [line]), lineBytes: Math.max(1, file.size) / Math.max(1, lines.length) };
  }
  const step = (file.size - STRETCH_BYTES) / (STRETCHES - 1);
  const pieces = Array.from({ length: STRETCHES }, (_, index) => linesAt(Math.floor(index * step), STRETCH_BYTES));
  const lineEnds = pieces.reduce((sum, lines) => sum + lines.length - 1, 0);
  const stretches = pieces.map((lines) => lines.slice(1, -1));
  return { stretches, lineBytes: (STRETCHES * STRETCH_BYTES) / Math.max(1, lineEnds) };
}

function layoutOf(spec: FormatSpec): CellLayout | undefined {
  if (spec.kind === 'csv') {
    return { delimiter: spec.delimiter, nullText: '', positionOf: (index) => spec.columns[index]?.position };
  }
  if (spec.kind !== 'text') return undefined;
  const delimiter = spec.longDelimiter ?? String.fromCharCode(spec.separators[0]);
  return { delimiter, nullText: spec.nullText, positionOf: (index) => index };
}

function statisticsOfCells(
  stretches: readonly (readonly string[])[][],
  position: number,
  nullText: string,
  type: DataType,
  rows: number,
): ColumnStatistics | undefined {
  // Neighbouring rows are often alike, so a value counts once in each stretch that has it.
  const sightings = new Map<string, number>();
  let [lines, nulls] = [0, 0];
  for (const stretch of stretches) {
    const seen = new Set<string>();
    for (const cells of stretch) {
      const cell = cells[position] ?? nullText;
      if (cell === nullText) nulls++;
      else seen.add(cell);
    }
    lines += stretch.length;
    for (const cell of seen) sightings.set(cell, (sightings.get(cell) ?? 0) + 1);
  }
  if (lines === 0) return undefined;
  const distinct = distinctFromSample([...sightings.values()], Math.min(1, lines / rows));
  return { distinct, nulls: (rows * nulls) / lines, ...rangeOfCells([...sightings.keys()], type) };
}

/** Haas and Stokes's estimator: the more values were seen only once, the more have not been seen at all. */
function distinctFromSample(sightings: readonly number[], sampledShare: number): number | undefined {
  const total = sightings.reduce((sum, count) => sum + count, 0);
  const seenOnce = sightings.filter((count) => count === 1).length;
  return total === 0 ? undefined : (total * sightings.length) / (total - seenOnce + seenOnce * sampledShare);
}

function rangeOfCells(cells: readonly string[], type: DataType): Pick<ColumnStatistics, 'min' | 'max'> {
  const isTime = type.kind === 'date' || type.kind === 'timestamp';
  if (!isTime && !isNumeric(type)) return {};
  const magnitudes = cells
    .map((cell) => (isTime ? Date.parse(cell.slice(0, 10)) / MILLISECONDS_PER_DAY : Number.parseFloat(cell)))
    .filter(Number.isFinite);
  return magnitudes.length === 0 ? {} : { min: Math.min(...magnitudes), max: Math.max(...magnitudes) };
}
