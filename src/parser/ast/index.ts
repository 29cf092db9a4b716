// The syntax tree says what was written, with no name resolved. Its nodes are plain, read-only data, tagged by `kind`.
export type * from './commands';
export type * from './definitions';
export type * from './expressions';
export type * from './names';
export type * from './queries';
export type * from './statements';
