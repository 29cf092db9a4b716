// A scheduler renders a script's Jinja before Hive sees it. This gives one text that it might render: the first branch
// of each `if`, and one round of each loop. Every character keeps its offset, so findings point into the real file.

const MARKUP = /\{\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}\}|\{#.*?#\}|\{%[-+]?\s*([a-z]+)\b(.*?)%\}/gs;
/** The blocks whose body is kept for later, and not printed where it stands. */
const DEFINITION = /^(macro|call|set|test|materialization|docs)$/;
/** In its only round, a loop prints no separator. */
const BETWEEN_ROUNDS = /\bnot\s+loop\.(first|last)\b/;
const PRINTS_NOTHING = /^\{\{-?\s*(config|log)\s*\(/;
const HOLDS_STATEMENTS = /;|^\s*\(?\s*(select|insert|with|create|alter|drop)\b/i;

interface Block {
  readonly tag: string;
  /** Where its opening tag is. */
  readonly start: number;
  isShown: boolean;
  hasBeenShown: boolean;
}

/** Puts spaces in place of the text, so that nothing after it moves. */
export const blanked = (text: string): string => text.replace(/[^\n]/g, ' ');

export function withoutTemplateTags(template: string): string {
  const open: Block[] = [];
  let text = '';
  const copy = (part: string): void => {
    text += open.every(({ isShown }) => isShown) ? part : blanked(part);
  };
  for (const { 0: markup, 1: tag, 2: operands, index } of template.matchAll(MARKUP)) {
    copy(template.slice(text.length, index));
    const isValue = markup.startsWith('{{') && !PRINTS_NOTHING.test(markup) && !BETWEEN_ROUNDS.test(markup);
    // The quotes and semicolons in a template are not SQL's.
    copy(isValue ? `{{${markup.slice(2, -2).replace(/['"`;{}]|--/g, blanked)}}}` : blanked(markup));
    if (tag === undefined) continue;
    const block = open.at(-1);
    if (tag === 'if' || tag === 'for' || (DEFINITION.test(tag) && !(tag === 'set' && operands.includes('=')))) {
      const isShown = !DEFINITION.test(tag) && !BETWEEN_ROUNDS.test(operands);
      open.push({ tag, start: index, isShown, hasBeenShown: isShown });
    } else if (block && (tag === 'else' || tag === 'elif')) {
      block.isShown = !block.hasBeenShown;
      block.hasBeenShown = true;
    } else if (block && tag === `end${block.tag}`) {
      open.pop();
      if (block.tag === 'for') text = text.slice(0, block.start) + renderedLoop(text.slice(block.start));
    }
  }
  copy(template.slice(text.length));
  return text;
}

/** A loop inside a statement makes any number of columns or conditions, so it stands as one placeholder. */
function renderedLoop(body: string): string {
  if (body.trim() === '' || HOLDS_STATEMENTS.test(body)) return body;
  const placeholder = `${/^\s*,/.test(body) ? ',' : ''}{{ loop }}${/,\s*$/.test(body) ? ',' : ''}`;
  return blanked(body).replace(' '.repeat(placeholder.length), placeholder);
}
