const MAX_PATTERN_LENGTH = 10_000;
const MAX_GROUP_DEPTH = 128;

const GROUP_START = /\((?:\?(?:(<?)([=!])|<[^>]+>|([ims]*)(?:-([ims]*))?:))?/y;
const ASSERTION = /[$^]|\\[bB]/y;
const BACKREFERENCE = /\\[1-9]\d*|\\k<[^>]+>/y;
const SURROGATE_PAIR = /\\u[dD][89abAB]..\\u[dD][c-fC-F]../y;
const CHARACTER = /\[(?:\\[\s\S]|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u.{4}|x..|c.|[\s\S])|[\s\S]/uy;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(?:,(\d*))?\})\??/y;

/** One code point, or a zero-width assertion, as regular expression source with the flags that apply to it. */
export interface PatternAtom {
  kind: "character" | "assertion";
  source: string;
  flags: string;
}

export interface Lookaround {
  kind: "lookaround";
  body: PatternNode;
  isAhead: boolean;
  isNegated: boolean;
}

export type PatternNode =
  | PatternAtom
  | Lookaround
  | { kind: "backreference" }
  | { kind: "sequence"; terms: PatternNode[] }
  | { kind: "alternation"; branches: PatternNode[] }
  | { kind: "repetition"; body: PatternNode; min: number; max: number };

/**
 * Parses a pattern that compiles under the `u` flag. Captures and lazy quantifiers are dropped, because only the
 * existence of a match matters. Returns `undefined` if the pattern exceeds the length or depth limit.
 */
export function parsePattern(pattern: string): PatternNode | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  let index = 0;
  let isTooDeep = false;

  function readToken(token: RegExp): RegExpExecArray | null {
    token.lastIndex = index;
    const match = token.exec(pattern);
    if (match) index = token.lastIndex;
    return match;
  }

  function parseAlternation(flags: string, depth: number): PatternNode {
    const branches: PatternNode[] = [];
    isTooDeep ||= depth > MAX_GROUP_DEPTH;
    // Each iteration ends by consuming the `|` or `)` that follows its branch.
    do {
      const terms: PatternNode[] = [];
      while (!isTooDeep && !"|)".includes(pattern.charAt(index))) {
        const term = parseQuantifier(parseAtom(flags, depth));
        terms.push(...(term.kind === "sequence" ? term.terms : [term]));
      }
      branches.push({ kind: "sequence", terms });
    } while (pattern[index++] === "|");
    return branches.length === 1 ? (branches[0] as PatternNode) : { kind: "alternation", branches };
  }

  function parseAtom(flags: string, depth: number): PatternNode {
    const group = readToken(GROUP_START);
    if (group) {
      const [, behind, polarity, added = "", removed = ""] = group;
      const groupFlags = [...new Set(flags + added)].filter((flag) => !removed.includes(flag)).join("");
      const body = parseAlternation(groupFlags, depth + 1);
      return polarity ? { kind: "lookaround", body, isAhead: !behind, isNegated: polarity === "!" } : body;
    }
    if (readToken(BACKREFERENCE)) return { kind: "backreference" };
    const assertion = readToken(ASSERTION);
    const [source] = (assertion ?? readToken(SURROGATE_PAIR) ?? readToken(CHARACTER)) as RegExpExecArray;
    return { kind: assertion ? "assertion" : "character", source, flags };
  }

  function parseQuantifier(body: PatternNode): PatternNode {
    const quantifier = readToken(QUANTIFIER);
    if (!quantifier) return body;
    const [, symbol, min = symbol === "+" ? "1" : "0", max = symbol === "?" ? "1" : symbol ? "" : min] = quantifier;
    return { kind: "repetition", body, min: Number(min), max: max === "" ? Infinity : Number(max) };
  }

  const root = parseAlternation("", 0);
  return isTooDeep ? undefined : root;
}

/** A sticky regular expression for one atom. It cannot backtrack. */
export function compileAtom({ source, flags }: PatternAtom): RegExp {
  return new RegExp(source, `${flags}uy`);
}
