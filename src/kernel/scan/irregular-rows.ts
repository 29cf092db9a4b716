// Indexes CSV a byte at a time, into the same lists as `rows.ts`. This is for the windows that the block loop cannot
// take: those with escapes, comment lines, or quotes that do not enclose whole cells.
//
// A row is broken if its quotes cannot be right. Indexing either stops there, or takes that one line as a row in which
// quotes are text, and goes on with the next line. So one stray quote cannot swallow the rows below it.
import { intAt, mismatch, setInt } from '../arrays';

const LF = 10;
const CR = 13;
const NONE = -1;

// What to do about broken rows. The third way also takes a quoted cell for broken if the lines in it are whole rows.
const STOP = 0;
const DISTRUST = 2;

// What `cutRow` gives in place of a row's end.
const UNFINISHED = -1;
const BROKEN = -2;

let text: usize = 0;
let end = 0;
let endsFile = false;
let delimiter = 0;
let escapeByte = 0;
let cuts: usize = 0;
let cutCount = 0;

// What `cutRow` saw in its row.
let openQuoteAt = 0;
let strayTextAt = 0;
let hasQuotedSeparator = false;
let hasDoubledQuote = false;

function byteAt(at: i32): i32 {
  return load<u8>(text + at);
}

function isLineEnd(byte: i32): bool {
  return byte === LF || byte === CR;
}

/** The last byte that the escape at this place covers. It cannot take away the file's last line end. */
function lastEscaped(at: i32): i32 {
  const last = at + (byteAt(at + 1) === CR && byteAt(at + 2) === LF && at + 2 < end ? 2 : 1);
  return endsFile && last + 1 >= end ? at : last;
}

/** Appends the cuts of the row that starts here, and gives the place of its line end. */
function cutRow(start: i32, quote: i32): i32 {
  openQuoteAt = strayTextAt = 0;
  hasQuotedSeparator = hasDoubledQuote = false;
  for (let at = start, cellStart = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte === escapeByte) at = lastEscaped(at);
    else if (byte === delimiter || isLineEnd(byte)) {
      if (openQuoteAt) {
        hasQuotedSeparator = true;
        continue;
      }
      setInt(cuts, cutCount++, at);
      if (byte !== delimiter) return at;
      cellStart = at + 1;
    } else if (byte === quote && at === cellStart) openQuoteAt = at;
    else if (byte === quote && openQuoteAt && at + 1 < end) {
      const next = byteAt(at + 1);
      if (next === quote) {
        hasDoubledQuote = true;
        at++;
      } else if (next === delimiter || isLineEnd(next)) openQuoteAt = 0;
      else {
        strayTextAt = at + 1;
        return BROKEN;
      }
    }
  }
  return UNFINISHED;
}

/** Makes one cell of the line, whatever it holds. */
function cutLine(start: i32): i32 {
  let at = start;
  while (at < end && !isLineEnd(byteAt(at))) at++;
  if (at === end) return UNFINISHED;
  setInt(cuts, cutCount++, at);
  return at;
}

/** Whether most of these lines have a whole row's cells, if quotes are taken as text. */
function areWholeRows(start: i32, lastLineEnd: i32, width: i32): bool {
  let majority = 0;
  for (let at = start, cells = 1; at <= lastLineEnd; at++) {
    if (byteAt(at) === delimiter) cells++;
    if (!isLineEnd(byteAt(at)) || isLineEnd(byteAt(at - 1))) continue;
    majority += cells === width ? 1 : -1;
    cells = 1;
  }
  return width > 1 && majority > 0;
}

/**
 * Gives the count of complete rows. `quote` and `escape` are -1 if there is none. `faults` gets the place where text
 * follows a closing quote, the place of a quote that is still open (or zeros), and a counted list of the broken rows.
 */
export function indexIrregularRows(
  window: usize,
  start: i32,
  windowEnd: i32,
  isLastWindow: bool,
  delimiterByte: i32,
  quote: i32,
  escapeOrNone: i32,
  comment: usize,
  commentLength: i32,
  recovery: i32,
  width: i32,
  mostRowBytes: i32,
  cutList: usize,
  rowCuts: usize,
  faults: usize,
): i32 {
  text = window;
  end = windowEnd;
  endsFile = isLastWindow;
  delimiter = delimiterByte;
  escapeByte = escapeOrNone;
  cuts = cutList;
  cutCount = 1;
  openQuoteAt = strayTextAt = 0;
  setInt(cuts, 0, start - 1);
  setInt(rowCuts, 0, 0);
  let rowCount = 0;
  let brokenCount = 0;
  for (let at = start; at < end; ) {
    const isComment = commentLength > 0 && mismatch(text + at, comment, commentLength) >= commentLength;
    let lineEnd = isComment ? cutLine(at) : cutRow(at, quote);
    if (recovery !== STOP && !isComment) {
      const isNeverClosed = openQuoteAt !== 0 && (endsFile || end - at > mostRowBytes);
      const isSuspect = recovery === DISTRUST && lineEnd >= 0 && hasQuotedSeparator && !hasDoubledQuote;
      if (lineEnd === BROKEN || isNeverClosed || (isSuspect && areWholeRows(at, lineEnd, width))) {
        cutCount = intAt(rowCuts, rowCount) + 1;
        lineEnd = cutRow(at, NONE);
        setInt(faults, 3 + brokenCount++, rowCount);
      }
    }
    if (lineEnd < 0) break;
    setInt(rowCuts, ++rowCount, cutCount - 1);
    at = lineEnd + 1;
  }
  setInt(faults, 0, strayTextAt);
  setInt(faults, 1, openQuoteAt);
  setInt(faults, 2, brokenCount);
  return rowCount;
}
