import type { CheckRule } from '../rule';
import { argumentType } from './argument-type';
import { bigintAsDouble } from './bigint-as-double';
import { changeForm } from './change-form';
import { columnOrder } from './column-order';
import { constantArgument } from './constant-argument';
import { correlation } from './correlation';
import { datePattern } from './date-pattern';
import { dynamicPartitions } from './dynamic-partitions';
import { expressionForm } from './expression-form';
import { foreignFunction } from './foreign-function';
import { foreignSyntax } from './foreign-syntax';
import { groupingForm } from './grouping-form';
import { joinForm } from './join-form';
import { joinWithoutCondition } from './join-without-condition';
import { mixedTypes } from './mixed-types';
import { narrowingInsert } from './narrowing-insert';
import { noPartitionFilter } from './no-partition-filter';
import { notInNullable } from './not-in-nullable';
import { notInSpark } from './not-in-spark';
import { notTransactional } from './not-transactional';
import { orderWithoutLimit } from './order-without-limit';
import { outerJoinUndone } from './outer-join-undone';
import { queryForm } from './query-form';
import { reservedWord } from './reserved-word';
import { sortedTableFunction } from './sorted-table-function';
import { subqueryPlace } from './subquery-place';
import { unevenValues } from './uneven-values';
import { unknownSetting } from './unknown-setting';
import { unselectedOrder } from './unselected-order';
import { valuesForm } from './values-form';
import { windowForm } from './window-form';

export const CHECK_RULES: readonly CheckRule[] = [
  foreignSyntax,
  foreignFunction,
  reservedWord,
  unknownSetting,
  dynamicPartitions,
  expressionForm,
  queryForm,
  joinForm,
  subqueryPlace,
  correlation,
  groupingForm,
  windowForm,
  valuesForm,
  argumentType,
  constantArgument,
  mixedTypes,
  unselectedOrder,
  sortedTableFunction,
  notTransactional,
  changeForm,
  notInSpark,
  orderWithoutLimit,
  bigintAsDouble,
  outerJoinUndone,
  columnOrder,
  notInNullable,
  noPartitionFilter,
  joinWithoutCondition,
  datePattern,
  narrowingInsert,
  unevenValues,
];
