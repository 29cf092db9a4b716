// The engine's hot loops, in AssemblyScript. They need no warm-up, and all threads share their compiled code.
// Every argument of type `usize` is an address in the shared heap, where 0 stands for an absent array.
export * from './aggregate';
export * from './arithmetic';
export * from './avro';
export * from './codecs/deflate/deflate';
export * from './codecs/deflate/inflate';
export * from './codecs/lz4';
export { matchTableBytes } from './codecs/lz77';
export * from './codecs/lzo';
export * from './codecs/snappy';
export * from './codecs/xxh64';
export * from './codecs/zstd';
export * from './columnar';
export * from './compare';
export * from './dictionary';
export * from './functions/digests';
export { printNumbers } from './functions/digits';
export * from './functions/extremes';
export * from './functions/hash-codes';
export * from './functions/histograms';
export * from './functions/joining';
export * from './functions/numbers';
export * from './functions/regex';
export * from './functions/rewriting';
export * from './functions/running';
export * from './functions/spreads';
export * from './functions/substrings';
export * from './functions/tallies';
export * from './functions/time-patterns';
export { joinTimes, numberPeriods, partsOfTimes, periodsOfTimes, splitTimes } from './functions/times';
export * from './functions/urls';
export * from './functions/windows';
export * from './functions/zones';
export * from './group';
export * from './hash';
export * from './join';
export * from './nested';
export * from './orc/decimals';
export {
  orcBytesConsumed,
  orcDecodeBytes,
  orcDecodeIntegersV1,
  orcDecodeIntegersV2,
} from './orc/decode-runs';
export * from './orc/decode-values';
export * from './orc/decode-varints';
export * from './orc/dictionary';
export * from './orc/encode-runs';
export * from './orc/encode-values';
export * from './parquet/encoders';
export * from './parquet/encodings';
export * from './parquet/levels';
export * from './parquet/runs';
export * from './parquet/shredding';
export * from './parquet/values';
export { flagNowhere, intsAtPlaces, markSomewhere } from './places';
export * from './scan/cells';
export * from './scan/convert';
export * from './scan/irregular-cells';
export * from './scan/irregular-rows';
export { splitJsonLines } from './scan/json';
export * from './scan/json-member';
export * from './scan/moments';
export * from './scan/quoted-lines';
export * from './scan/records';
export * from './scan/rows';
export { gatherSpans } from './scan/spans';
export { fillTables } from './scan/tables';
export * from './select';
export * from './sort';
export * from './sort-key';
export * from './text';
export * from './vectors';
export * from './wide';
