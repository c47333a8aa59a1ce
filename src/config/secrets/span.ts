/** During a scan, each variable is replaced by its index between two of these, so that no pattern matches inside it. */
export const DELIMITER = "\u0000";

/** The range of a secret in a string. */
export interface Span {
  start: number;
  end: number;
  /** The suffix of its variable's name. */
  key: string;
  isInUrlPath?: boolean;
}

/**
 * The span of a value whose end is uncertain, without enclosing quotes. It stops at the separator before a variable.
 * The list is empty if no literal text remains.
 */
export function createSpans(text: string, start: number, end: number, key: string): Span[] {
  const [literal = "", ...afterVariable] = text.slice(start, end).split(DELIMITER, 2);
  const length =
    afterVariable.length > 0 ? Math.max(0, ...[..."@;& "].map((mark) => literal.lastIndexOf(mark))) : literal.length;
  const quoteLength = /^(["']).+\1$|^\{.+\}$/s.test(literal.slice(0, length)) ? 1 : 0;
  return length > 0 ? [{ start: start + quoteLength, end: start + length - quoteLength, key }] : [];
}

export function shiftSpans(spans: Span[], offset: number): Span[] {
  return spans.map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }));
}

/** Sorts `spans` and joins those that overlap: where a string has several readings, the secrets of all are covered. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}
