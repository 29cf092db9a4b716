import { tableInserts } from '../reading';
import type { CheckRule } from '../rule';

const MODE = 'hive.exec.dynamic.partition.mode';

export const dynamicPartitions: CheckRule = {
  name: 'dynamic-partitions',
  group: 'refused',
  reason: `Unless \`${MODE}\` is \`nonstrict\`, an insert must give a value for its first partition column. Hive 2.3 also needs the PARTITION clause. If the cluster sets the mode for everyone, say so under \`hiveconf\`.`,
  examples: {
    wrong: [
      'insert into visits partition (site, dt) select name, city, age from buyers',
      `set ${MODE}=nonstrict; insert into visits select name, city, age from buyers`,
    ],
    right: [
      "insert into visits partition (site = 'shop', dt) select name, city from buyers",
      `set ${MODE}=nonstrict; insert into visits partition (site, dt) select name, city, age from buyers`,
    ],
  },
  *check(subject) {
    const { dialect, cluster, session, hasPlaceholder } = subject;
    const mode = session.settingText(MODE)?.toLowerCase();
    for (const { target, table } of tableInserts(subject)) {
      const { partition, span } = target;
      if (table.partitionColumns.length === 0 || partition.some(({ value }) => value !== undefined)) continue;
      if (partition.some((key) => hasPlaceholder(key.span))) continue;
      if (partition.length === 0 && dialect === 'hive2') {
        yield { span, message: `${cluster} needs a PARTITION clause to write to ${table.name}` };
      } else if (mode === undefined || mode === 'strict') {
        const message = `${cluster} refuses an insert whose partition columns are all dynamic`;
        yield { span, message, hint: `SET ${MODE}=nonstrict` };
      }
    }
  },
};
