import { closest, distance } from 'fastest-levenshtein';
import { SETTINGS } from '../../settings';
import { HIVE_SETTING_NAMES } from '../hive-settings';
import type { CheckRule } from '../rule';

/** Only Hive 2.3's names are listed, so for another dialect a name must be this near to one of them to count as a slip. */
const SLIP_EDITS = 2;

export const unknownSetting: CheckRule = {
  name: 'unknown-setting',
  group: 'refused',
  reason: 'Hive refuses to SET a `hive.*` name that it does not know. Spark takes it, to no effect.',
  examples: {
    wrong: ['set hive.exec.dynamic.partiton=true', 'set hive.my.day=1'],
    right: ['set hive.exec.parallel=true; set my.day=1', 'set hive.conf.validation=false; set hive.my.day=1'],
  },
  *check({ statement, dialect, cluster, session }) {
    if (statement.kind !== 'set' || session.settingText('hive.conf.validation') === 'false') return;
    const name = statement.key.replace(/^hiveconf:/, '');
    if (!name.startsWith('hive.') || name.includes('{{') || HIVE_SETTING_NAMES.has(name)) return;
    const nearest = closest(name, [...HIVE_SETTING_NAMES]);
    const isSlip = distance(name, nearest) <= SLIP_EDITS;
    if (dialect !== 'hive2' && (!isSlip || name in SETTINGS)) return;
    const hint = isSlip ? `did you mean ${nearest}?` : undefined;
    yield { span: statement.span, message: `${cluster} has no setting named ${name}`, hint };
  },
};
