import { counted } from '../../errors/wording';
import type { PlanDescription } from '../../planner/explain';
import { costsOf } from '../../session/plan-text';
import type { Arrow, Box, Graph, Tone } from './graph';

/** Where rows start, where they meet, where they are gathered, and where they end. The other steps are grey. */
const TONES_BY_OPERATOR = new Map<string, Tone>([
  ['TS', 'blue'],
  ['JOIN', 'violet'],
  ['MAPJOIN', 'violet'],
  ['UNION', 'violet'],
  ['GBY', 'amber'],
  ['RS', 'amber'],
  ['PTF', 'amber'],
  ['FS', 'green'],
]);

/** The plans side by side, with rows flowing down. After a run, each arrow says how many. */
export function planGraph(plans: readonly PlanDescription[]): Graph {
  const boxes: Box[] = [];
  const arrows: Arrow[] = [];
  for (const [index, { operators }] of plans.entries()) {
    const boxId = (id: string): string => (plans.length > 1 ? `plan${index + 1}_${id}` : id);
    for (const operator of operators) {
      const { id, details, children, rows } = operator;
      const label = rows === undefined ? undefined : counted(rows, 'row');
      boxes.push({
        id: boxId(id),
        title: id,
        subtitle: [...(label && children.length === 0 ? [label] : []), ...costsOf(operator)].join(', '),
        tone: TONES_BY_OPERATOR.get(id.split('_')[0]) ?? 'grey',
        rows: details.map((code) => ({ code })),
      });
      for (const child of children) {
        arrows.push({ from: { box: boxId(id) }, to: { box: boxId(child) }, label, stroke: 'plain' });
      }
    }
  }
  return { direction: 'TB', boxes, arrows };
}
