import type { ColumnDefinition, Expression, Identifier, TableConstraint } from '../../ast';
import type { Bare } from '../base';
import { QueryGrammar } from '../queries';

const COLUMN_CLAUSES = ['COMMENT', 'NOT NULL', 'DEFAULT', 'CONSTRAINT', 'PRIMARY KEY', 'UNIQUE', 'REFERENCES', 'CHECK'];

/** The columns of a table, and its constraints. */
export abstract class ColumnGrammar extends QueryGrammar {
  protected readonly columnDefinitions = this.rule('columnDefinitions', (): ColumnDefinition[] =>
    this.tuple(this.columnDefinition),
  );

  /** A key or a CHECK that is declared on the column is added to `constraints`. */
  protected readonly columnDefinition = this.node<ColumnDefinition, [constraints?: TableConstraint[]]>(
    'columnDefinition',
    (constraints) => {
      const name = this.identifier();
      const type = this.type();
      let notNull = false;
      let initial: { readonly value: Expression; readonly text: string } | undefined;
      let comment: string | undefined;
      const clause = (): void => {
        const start = this.start();
        const constraintName = this.after('CONSTRAINT', this.identifier);
        const key = (kind: TableConstraint['kind'], references?: TableConstraint['references']): void => {
          constraints?.push({
            kind,
            references,
            name: constraintName,
            columns: [name],
            span: this.spanFrom(name.span.start),
          });
          this.enforcement();
          this.note('columnKey', start);
        };
        this.choice({
          COMMENT: () => {
            comment = this.string();
          },
          'NOT NULL': () => {
            notNull = this.enforcement();
            this.note('notNull', start);
          },
          DEFAULT: () => {
            const written = this.withText(this.expression);
            if (this.enforcement()) initial = written;
            this.note('columnDefault', start);
          },
          CHECK: () => {
            const check = this.checkCondition(constraintName);
            this.check(() => constraints !== undefined, 'a CHECK cannot go here: use ALTER TABLE … ADD CONSTRAINT');
            constraints?.push({ ...check, span: this.spanFrom(start) });
          },
          'PRIMARY KEY': () => key('primaryKey'),
          UNIQUE: () => key('unique'),
          REFERENCES: () => key('foreignKey', this.references()),
        });
      };
      this.repeatWhile(() => COLUMN_CLAUSES.some((phrase) => this.offers(phrase)), clause);
      return { name, type, comment, notNull, default: initial?.value, defaultText: initial?.text };
    },
  );

  /** What `read` gives, and the text that it read, for the catalog to keep. */
  protected withText<T>(read: () => T): { readonly value: T; readonly text: string } {
    const start = this.start();
    const value = read();
    return { value, text: this.text.slice(start, this.spanFrom(start).end) };
  }

  /** Whether the constraint is enabled. The other words only advise Hive's optimiser. */
  private readonly enforcement = this.rule('enforcement', (): boolean => {
    const enabled = this.maybeOneOf({ ENABLE: true, DISABLE: false, ENFORCED: true, 'NOT ENFORCED': false });
    this.maybeOneOf({ VALIDATE: true, NOVALIDATE: false });
    this.maybeOneOf({ RELY: true, NORELY: false });
    return enabled ?? true;
  });

  private references(): TableConstraint['references'] {
    return { table: this.qualifiedName(), columns: this.identifiers() };
  }

  private checkCondition(name?: Identifier): Bare<TableConstraint> {
    this.note('check');
    const { value: condition, text } = this.parenthesised(() => this.withText(this.expression));
    return { kind: 'check', name, columns: [], check: { condition, text, enabled: this.enforcement() } };
  }

  protected atConstraint(): boolean {
    return ['CONSTRAINT', 'PRIMARY KEY', 'FOREIGN KEY', 'UNIQUE (', 'CHECK ('].some((phrase) => this.at(phrase));
  }

  protected readonly constraint = this.node<TableConstraint>('constraint', () => {
    const name = this.after('CONSTRAINT', this.identifier);
    return this.choice({ CHECK: () => this.checkCondition(name) }, () => {
      const kind = this.oneOf({ 'PRIMARY KEY': 'primaryKey', 'FOREIGN KEY': 'foreignKey', UNIQUE: 'unique' });
      this.note(kind === 'unique' ? 'uniqueKey' : 'tableKey');
      const columns = this.identifiers();
      const references = this.provided(kind === 'foreignKey', () => {
        this.expect('REFERENCES');
        return this.references();
      });
      this.enforcement();
      return { kind, name, columns, references };
    });
  });
}
