/** Past these a statement is refused at once, with a message that names the limit. */
export const LIMITS = {
  rowBytes: 64 * 2 ** 20,
  columns: 20_000,
  statementBytes: 16 * 2 ** 20,
  nesting: 200,
} as const;
