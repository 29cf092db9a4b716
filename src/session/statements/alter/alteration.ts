import type { TableOrView, Transaction } from '../../../catalog';
import type { AlterTable } from '../../../parser/ast';
import type { Environment } from '../../../planner/bind';
import type { StatementContext } from '../../context';

/** One ALTER TABLE in progress, under the lock. Each action gives the table as it should become. */
export interface Alteration<Target extends TableOrView = TableOrView> {
  readonly table: Target;
  readonly statement: AlterTable;
  readonly transaction: Transaction;
  readonly context: StatementContext;
  readonly environment: Environment;
}
