import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import type { Expression } from '../../../parser/ast';

/** The item that a whole number names by its place, counting from 1, or nothing if the node is anything else. */
export function itemAt<Item>(node: Expression, items: readonly Item[], clause: string): Item | undefined {
  if (node.kind !== 'number' || node.suffix || !/^\d+$/.test(node.text)) return undefined;
  const message = `${clause} ${node.text} is not in the select list, which has ${counted(items.length, 'item')}`;
  return items[Number(node.text) - 1] ?? refuse(message, node.span);
}
