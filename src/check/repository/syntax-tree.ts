import type { Span } from '../../errors';
import type { Expression, Query, Relation, Statement } from '../../parser/ast';

export type SyntaxNode = Statement | Query | Relation | Expression;
export type NodeOf<Kind> = SyntaxNode extends infer Node
  ? Node extends { readonly kind: infer Kinds }
    ? Kind extends Kinds
      ? Node
      : never
    : never
  : never;

const isBranch = (key: string, child: unknown): child is object =>
  typeof child === 'object' && child !== null && key !== 'span' && key !== 'type';

/** Every part of a tree, parents first. */
export function syntaxParts(root: object, parts: object[] = []): object[] {
  // `for … in` is many times slower on an array.
  if (Array.isArray(root)) {
    for (const item of root) if (isBranch('', item)) syntaxParts(item, parts);
    return parts;
  }
  parts.push(root);
  for (const key in root) {
    const child: unknown = root[key as keyof object];
    if (isBranch(key, child)) syntaxParts(child, parts);
  }
  return parts;
}

export function ofKind<Kind extends SyntaxNode['kind']>(parts: readonly object[], kind: Kind): NodeOf<Kind>[] {
  return parts.filter((part): part is NodeOf<Kind> => (part as Partial<SyntaxNode>).kind === kind);
}

/** A copy of a tree, in which `replace` has seen each part after its children. */
export function rewriteParts<T extends object>(root: T, replace: (part: object) => object): T {
  if (Array.isArray(root)) return root.map((item) => (isBranch('', item) ? rewriteParts(item, replace) : item)) as T;
  const entries = Object.entries(root).map(([key, child]) => [
    key,
    isBranch(key, child) ? rewriteParts(child, replace) : child,
  ]);
  return replace(Object.fromEntries(entries)) as T;
}

export const touches = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;
