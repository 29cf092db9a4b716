/** Text put together from parts of a file, with the offset that each character came from. */
export interface TracedText {
  text: string;
  readonly origins: number[];
}

export const emptyText = (): TracedText => ({ text: '', origins: [] });

/** Text that the file does not spell out. All of it is laid at one offset. */
export const textAt = (text: string, origin: number): TracedText => ({
  text,
  origins: Array(text.length).fill(origin),
});

export function append(target: TracedText, { text, origins }: TracedText): void {
  target.text += text;
  for (const origin of origins) target.origins.push(origin);
}

export function sliced({ text, origins }: TracedText, start: number, end?: number): TracedText {
  return { text: text.slice(start, end), origins: origins.slice(start, end) };
}

/** A plain string among the parts takes the place of the character before it. */
export function concatenated(parts: readonly (TracedText | string)[]): TracedText {
  const whole = emptyText();
  for (const part of parts) append(whole, typeof part === 'string' ? textAt(part, whole.origins.at(-1) ?? 0) : part);
  return whole;
}
