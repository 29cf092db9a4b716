import type { CheckRule } from '../rule';

const TAKES_PATTERN = /^(date_format|from_unixtime|(to_)?unix_timestamp|to_date|to_timestamp)$/i;

/** Each slip, what shows that it was meant after all, and what it gives. */
const SLIPS: readonly (readonly [slip: RegExp, unless: RegExp, message: string, meant: string])[] = [
  [/Y/, /w/, 'Y is the year of the week, which differs around New Year', 'y'],
  [/h/, /a/, 'h is the hour from 1 to 12', 'H'],
  [/M\W?D|D\W?M/, /d/, 'D is the day of the year', 'd'],
  [/y\W?mm|mm\W?d/, /M/, 'm is the minute', 'M'],
  [/H:MM/, /m/, 'M is the month', 'm'],
];

export const datePattern: CheckRule = {
  name: 'date-pattern',
  group: 'trap',
  reason:
    'The case of a letter matters in a date pattern, and the wrong one is often right for most of the day or year.',
  examples: {
    wrong: [
      "select date_format(current_date, 'YYYY-MM-dd')",
      "select from_unixtime(id, 'yyyy-MM-dd hh:mm') from orders",
      "select unix_timestamp(buyer, 'yyyy-mm-dd') from orders",
    ],
    right: [
      "select date_format(current_date, 'YYYY-ww'), from_unixtime(id, 'hh:mm a'), from_unixtime(id, \"H'h'\") from orders",
    ],
  },
  *check({ nodes, hasPlaceholder }) {
    for (const { name, args } of nodes('call')) {
      const [, pattern] = args;
      if (pattern?.kind !== 'string' || !TAKES_PATTERN.test(name.name.text)) continue;
      const { span, value } = pattern;
      if (value.includes('%') || hasPlaceholder(span)) continue;
      const letters = value.replace(/'[^']*'/g, '');
      const slip = SLIPS.find(([found, unless]) => found.test(letters) && !unless.test(letters));
      if (slip) yield { span, message: `in '${value}', ${slip[2]}`, hint: `did you mean ${slip[3]}?` };
    }
  },
};
