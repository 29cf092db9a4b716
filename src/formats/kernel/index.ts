// The scan kernel, in AssemblyScript. It works on addresses in its own memory; `../scan/scanner.ts` lays that out.
export * from './cells';
export * from './convert';
export * from './rows';

export const HEAP_BASE = __heap_base;
