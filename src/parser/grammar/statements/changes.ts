import type { Change, ChangeAction, ChangeTarget, ColumnAssignment } from '../../ast';
import { HintToken } from '../../text/tokens';
import type { Bare } from '../base';
import { CommandGrammar } from './commands';

/** UPDATE, DELETE and MERGE, each from its second word on. */
export abstract class ChangeGrammar extends CommandGrammar {
  protected readonly update = this.rule(
    'update',
    (): Bare<Change> => ({
      kind: 'update',
      target: this.changeTarget(false),
      actions: [this.setClause()],
      condition: this.after('WHERE', this.expression),
    }),
  );

  protected readonly deleteRows = this.rule('deleteRows', (): Bare<Change> => {
    this.expect('FROM');
    const start = this.start();
    const target = this.changeTarget(false);
    const actions = [{ kind: 'delete', span: this.spanFrom(start) } as const];
    return { kind: 'delete', target, actions, condition: this.after('WHERE', this.expression) };
  });

  protected readonly merge = this.rule('merge', (): Bare<Change> => {
    this.provided(this.at('hint'), () => this.token(HintToken));
    this.expect('INTO');
    const target = this.changeTarget(true);
    this.expect('USING');
    const source = this.relation();
    this.expect('ON');
    const condition = this.expression();
    const actions = [this.whenClause(), ...this.repeat('WHEN', this.whenClause)];
    return { kind: 'merge', target, source, condition, actions };
  });

  private readonly changeTarget = this.node<ChangeTarget, [isMerge: boolean]>('changeTarget', (isMerge) => {
    const table = this.qualifiedName();
    const start = this.start();
    const alias = this.provided(!this.at('SET'), () => this.alias());
    if (alias && !isMerge) this.note('changeAlias', start);
    return { table, alias };
  });

  private readonly setClause = this.node<ChangeAction>('setClause', () => {
    this.expect('SET');
    return { kind: 'update', assignments: this.list(this.assignment) };
  });

  private readonly assignment = this.node<ColumnAssignment>('assignment', () => {
    const { database: table, name: column, span } = this.qualifiedName();
    if (table) this.note('qualifiedAssignment', span.start);
    this.expect('=');
    return { table, column, value: this.expression() };
  });

  private readonly whenClause = this.node<ChangeAction>('whenClause', () => {
    this.expect('WHEN');
    this.refuse('NOT MATCHED BY SOURCE', 'WHEN NOT MATCHED BY SOURCE', 'use DELETE or UPDATE with NOT EXISTS');
    const isMatched = this.oneOf({ MATCHED: true, 'NOT MATCHED': false });
    const condition = this.after('AND', this.expression);
    this.expect('THEN');
    const action = this.either(isMatched, this.matchedAction, this.insertAction);
    return { ...action, condition };
  });

  private readonly matchedAction = this.rule('matchedAction', () =>
    this.choice<Bare<ChangeAction>>({
      DELETE: () => ({ kind: 'delete' }),
      'UPDATE SET *': () => this.everyColumn('update'),
      UPDATE: this.setClause,
    }),
  );

  private readonly insertAction = this.rule('insertAction', () =>
    this.choice<Bare<ChangeAction>>({
      'INSERT *': () => this.everyColumn('insert'),
      INSERT: () => {
        const columns = this.noting('mergeColumns', () => this.when('(', this.identifiers));
        this.expect('VALUES');
        return { kind: 'insert', columns, values: this.tuple(this.expression) };
      },
    }),
  );

  private everyColumn(kind: 'update' | 'insert'): Bare<ChangeAction> {
    this.note('mergeStar');
    return { kind };
  }
}
