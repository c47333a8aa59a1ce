export interface Range {
  start: number;
  end: number;
}

const TRIVIA = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;

/** The position of the first token at or after `position`, which must not be inside a token. */
export function skipTrivia(text: string, position: number): number {
  return position + matchAt(TRIVIA, text, position).length;
}

/** The match of the sticky `pattern` at `position`, or "". */
export function matchAt(pattern: RegExp, text: string, position: number): string {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0] ?? "";
}

export function getWhitespaceBefore(text: string, position: number): string {
  let start = position;
  while (start > 0 && /\s/.test(text[start - 1] as string)) start--;
  return text.slice(start, position);
}

export function startsLine(text: string, position: number): boolean {
  const space = getWhitespaceBefore(text, position);
  return space.length === position || space.includes("\n");
}

export function getLineStart(text: string, position: number): number {
  return position === 0 ? 0 : text.lastIndexOf("\n", position - 1) + 1;
}

export function getIndentAt(text: string, position: number): string {
  return matchAt(/[\t ]*/y, text, getLineStart(text, position));
}

export function detectLineBreak(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

/** The items of `sortedRanges` (sorted by `start`) that start within the given range. */
export function findRangesWithin<Item extends Range>(sortedRanges: readonly Item[], { start, end }: Range): Item[] {
  const findFirstIndexFrom = (position: number): number => {
    let [low, high] = [0, sortedRanges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sortedRanges[middle] as Item).start < position) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return sortedRanges.slice(findFirstIndexFrom(start), findFirstIndexFrom(end));
}
