export type * from './commands';
export type * from './definitions';
export type * from './expressions';
export type * from './names';
export type * from './queries';
export type * from './statements';
