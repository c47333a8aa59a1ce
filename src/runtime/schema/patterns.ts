// An escape, a character class, a counted quantifier or an unmatched bracket. An unterminated token consumes the rest
// of the pattern, which keeps tokenizing linear.
const TOKEN = /\\[pPu]\{[^}]*\}?|\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]?|\{\d+(?:,\d*)?\}|[{}\]]/g;
const REDUNDANT_ESCAPE = /^\\[^\dA-Za-z^$\\.*+?()[\]{}|/]$/;

/**
 * Converts a schema's pattern to one that compiles under the `u` flag, which forbids the redundant escapes that other
 * languages allow. Returns `undefined` for syntax that JavaScript does not support: the server validates those patterns.
 */
export function toUnicodePattern(pattern: string): string | undefined {
  if (isValidRegex(pattern)) return pattern;
  return usesForeignSyntax(pattern) ? undefined : [pattern.replace(TOKEN, normalizeToken)].find(isValidRegex);
}

// In `[[:alpha:]]`, `[^]]` and `a{,5}` the last bracket is syntax, and escaping it would reject valid input.
function usesForeignSyntax(pattern: string): boolean {
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  const isTruncatedClass = (token: string): boolean => /^\[(?:\^?\]|[^[]*\[)/.test(token.replace(/\\[\s\S]/g, "_"));
  return (tokens.includes("]") && tokens.some(isTruncatedClass)) || /\{,\d+\}/.test(pattern);
}

function normalizeToken(token: string): string {
  if (token.length === 1) return `\\${token}`;
  if (!token.startsWith("[")) return REDUNDANT_ESCAPE.test(token) ? token.slice(1) : token;
  // In `[\w-.]` the hyphen is a literal.
  return token.replace(/\\[dswDSW]-|-\\[dswDSW]|\\[\s\S]/g, (match) => {
    if (match.length === 3) return match.replace("-", "\\-");
    return match !== "\\-" && REDUNDANT_ESCAPE.test(match) ? match.slice(1) : match;
  });
}

function isValidRegex(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}
