import type { CheckRule } from '../rule';
import { argumentType } from './argument-type';
import { bigintAsDouble } from './bigint-as-double';
import { changeForm } from './change-form';
import { columnOrder } from './column-order';
import { datePattern } from './date-pattern';
import { dynamicPartitions } from './dynamic-partitions';
import { expressionForm } from './expression-form';
import { foreignFunction } from './foreign-function';
import { foreignSyntax } from './foreign-syntax';
import { groupingForm } from './grouping-form';
import { joinForm } from './join-form';
import { joinWithoutCondition } from './join-without-condition';
import { narrowingInsert } from './narrowing-insert';
import { noPartitionFilter } from './no-partition-filter';
import { notInNullable } from './not-in-nullable';
import { notTransactional } from './not-transactional';
import { orderWithoutLimit } from './order-without-limit';
import { outerJoinUndone } from './outer-join-undone';
import { reservedWord } from './reserved-word';
import { sortedTableFunction } from './sorted-table-function';
import { subqueryPlace } from './subquery-place';
import { unknownSetting } from './unknown-setting';
import { valuesForm } from './values-form';
import { windowForm } from './window-form';

export const CHECK_RULES: readonly CheckRule[] = [
  foreignSyntax,
  foreignFunction,
  reservedWord,
  unknownSetting,
  dynamicPartitions,
  expressionForm,
  joinForm,
  subqueryPlace,
  groupingForm,
  windowForm,
  valuesForm,
  argumentType,
  sortedTableFunction,
  notTransactional,
  changeForm,
  orderWithoutLimit,
  bigintAsDouble,
  outerJoinUndone,
  columnOrder,
  notInNullable,
  noPartitionFilter,
  joinWithoutCondition,
  datePattern,
  narrowingInsert,
];
