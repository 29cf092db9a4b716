// Rows move through the engine by column. A **vector** is one column of a few thousand rows, in typed arrays that lie in
// the shared heap, where the kernel's loops can reach them. A SQL type chooses one of a few layouts (`./layout`), so an
// operator has a handful of cases, however many types there are. Nested values are vectors with child vectors.
//
// A column that repeats its values may stay encoded, as a constant or a dictionary (`./encoded`), until some operator
// needs it flat. A **batch** (`./batch`) is the columns of some rows, each fetched only when it is first read.
import type { FixedVector } from './fixed';
import type { ListVector, MapVector, StructVector } from './nested';
import type { TextVector } from './text';

/** One column of values, flat: each row has a slot of its own. */
export type Vector = FixedVector | TextVector | ListVector | MapVector | StructVector;

export { ConstantVector, DictionaryVector, type EncodedVector } from './encoded';
export { allocateFixed, FixedVector, Float64Vector, Int32Vector, Int64Vector, Int128Vector } from './fixed';
export { gatherFlags, gatherInt32s } from './gather';
export { isFixedWidth, layoutOf, type NullMask, type VectorLayout } from './layout';
export { ListVector, MapVector, SpanVector, StructVector } from './nested';
export { TextVector } from './text';
