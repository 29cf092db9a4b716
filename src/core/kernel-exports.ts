// The functions of `../kernel`, where each is described. A `bool` goes in as a boolean, and comes out as 0 or 1.

type Address = number;

export interface Kernel {
  // aggregate.ts
  countRows(groups: Address, nulls: Address, count: number, totals: Address): void;
  sumFloats(groups: Address, values: Address, nulls: Address, count: number, totals: Address): void;
  sumSafeIntegers(
    groups: Address,
    values: Address,
    nulls: Address,
    start: number,
    count: number,
    totals: Address,
  ): number;

  // group.ts
  findGroups(
    slots: Address,
    mask: number,
    groupHashes: Address,
    groupCount: number,
    rows: Address,
    count: number,
    hashes: Address,
    nextSlots: Address,
    groups: Address,
    fresh: Address,
  ): number;
  placeGroups(slots: Address, mask: number, groupHashes: Address, groupCount: number): void;

  // hash.ts
  hashInts(values: Address, count: number, hashes: Address): void;
  hashFloats(values: Address, count: number, hashes: Address): void;
  hashText(text: Address, starts: Address, ends: Address, count: number, hashes: Address): void;
  hashNulls(nulls: Address, count: number, hashes: Address): void;
  flagUnequalInts(a: Address, aRows: Address, b: Address, bRows: Address, count: number, flags: Address): void;
  flagUnequalFloats(a: Address, aRows: Address, b: Address, bRows: Address, count: number, flags: Address): void;
  flagUnequalNulls(a: Address, aRows: Address, b: Address, bRows: Address, count: number, flags: Address): void;
  flagUnequalText(
    a: Address,
    aStarts: Address,
    aEnds: Address,
    aRows: Address,
    b: Address,
    bStarts: Address,
    bEnds: Address,
    bRows: Address,
    count: number,
    flags: Address,
  ): void;
  hasAnyFlag(flags: Address, count: number): number;

  // join.ts
  linkRows(
    heads: Address,
    filter: Address,
    links: Address,
    mask: number,
    start: number,
    count: number,
    hashes: Address,
    skipped: Address,
  ): void;
  siftRows(filter: Address, mask: number, hashes: Address, count: number, out: Address): number;
  findChains(heads: Address, mask: number, hashes: Address, rows: Address, count: number, entries: Address): void;
  walkChains(
    links: Address,
    hashes: Address,
    rows: Address,
    count: number,
    entries: Address,
    cursor: Address,
    limit: number,
    firstOnly: boolean,
    streamed: Address,
    held: Address,
  ): number;
  padPairs(
    streamed: Address,
    held: Address,
    count: number,
    matched: Address,
    start: number,
    end: number,
    nullRow: number,
    streamedOut: Address,
    heldOut: Address,
  ): number;

  // scan/cells.ts
  findCells(
    cuts: Address,
    rowCuts: Address,
    rows: Address,
    count: number,
    position: number,
    takesRest: boolean,
    starts: Address,
    ends: Address,
  ): void;
  cleanCells(
    text: Address,
    starts: Address,
    ends: Address,
    count: number,
    mirror: number,
    nullText: Address,
    nullLength: number,
    nulls: Address,
  ): number;

  // scan/convert.ts
  fillTables(): void;
  convertNumbers(
    text: Address,
    starts: Address,
    ends: Address,
    count: number,
    decimalMark: number,
    scale: number,
    limit: number,
    strict: boolean,
    floats: Address,
    ints: Address,
    leftovers: Address,
  ): number;
  convertBooleans(
    text: Address,
    starts: Address,
    ends: Address,
    count: number,
    ints: Address,
    leftovers: Address,
  ): number;
  convertDates(text: Address, starts: Address, ends: Address, count: number, ints: Address, leftovers: Address): number;
  convertTimestamps(
    text: Address,
    starts: Address,
    ends: Address,
    count: number,
    floats: Address,
    leftovers: Address,
  ): number;

  // scan/rows.ts
  indexBlocks(
    text: Address,
    start: number,
    end: number,
    delimiter: number,
    quoted: boolean,
    cuts: Address,
    rowCuts: Address,
  ): number;
  indexBytes(
    text: Address,
    start: number,
    end: number,
    delimiter: number,
    quoted: boolean,
    escapeByte: number,
    cuts: Address,
    rowCuts: Address,
    faults: Address,
  ): number;
  selectRows(text: Address, cuts: Address, rowCuts: Address, rowCount: number, out: Address): number;
  hasOddRow(cuts: Address, rowCuts: Address, rows: Address, count: number, width: number): number;

  // select.ts
  selectIntRange(values: Address, nulls: Address, count: number, low: number, high: number, out: Address): number;
  selectFloatRange(values: Address, nulls: Address, count: number, low: number, high: number, out: Address): number;
  flagEqualText(
    text: Address,
    starts: Address,
    ends: Address,
    count: number,
    needle: Address,
    length: number,
    flags: Address,
  ): void;

  // sort-key.ts
  writeIntKeys(
    values: Address,
    nulls: Address,
    count: number,
    nullMark: number,
    flip: number,
    keys: Address,
    cursors: Address,
  ): void;
  writeFloatKeys(
    values: Address,
    nulls: Address,
    count: number,
    nullMark: number,
    flip: number,
    keys: Address,
    cursors: Address,
  ): void;
  writeTextKeys(
    text: Address,
    starts: Address,
    ends: Address,
    nulls: Address,
    count: number,
    nullMark: number,
    flip: number,
    keys: Address,
    cursors: Address,
  ): void;

  // sort.ts
  sortRows(keysAt: Address, startsAt: Address, endsAt: Address, count: number, work: Address, out: Address): void;
  findGroupStarts(
    keysAt: Address,
    startsAt: Address,
    endsAt: Address,
    groupLengths: Address,
    count: number,
    startsPeers: Address,
    out: Address,
  ): number;

  // text.ts
  countTextBytes(starts: Address, ends: Address, count: number): number;
  packText(text: Address, starts: Address, ends: Address, count: number, packed: Address, offsets: Address): void;
  addLengths(starts: Address, ends: Address, count: number, times: number, totals: Address): void;
  sizesToOffsets(sizes: Address, count: number, extra: number): number;
  appendText(text: Address, starts: Address, ends: Address, count: number, out: Address, cursors: Address): void;
  countCharacters(text: Address, starts: Address, ends: Address, count: number, out: Address): void;
  skipPast(text: Address, cursors: Address, ends: Address, count: number, needle: Address, length: number): void;

  // vectors.ts
  copyMemory(to: Address, from: Address, bytes: number): void;
  fillMemory(to: Address, byte: number, bytes: number): void;
  countFrom(start: number, count: number, out: Address): void;
  isCounting(rows: Address, count: number): number;
  gatherFlags(flags: Address, rows: Address, count: number, out: Address): number;
  gatherInts(values: Address, rows: Address, count: number, out: Address): void;
  gatherFloats(values: Address, rows: Address, count: number, out: Address): void;
  setFlags(flags: Address, rows: Address, count: number): void;
  rowsFlagged(flags: Address, wanted: number, rows: Address, count: number, out: Address): number;
  sortById(
    ids: Address,
    count: number,
    shift: number,
    mask: number,
    idCount: number,
    ends: Address,
    out: Address,
  ): void;
}
