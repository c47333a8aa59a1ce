import { compilePattern } from "../runtime/schema/match-pattern.ts";

const CHARACTER_CLASS = /\\.|\[(?:\\.|[^\]\\])*\]/g;
// TypeScript rejects named groups and modifiers in a literal for ES2017, which Next.js targets. Linters report control
// characters, combining characters, adjacent spaces and backreferences to unreachable groups.
const UNPORTABLE_SYNTAX = /\(\?[^:]|\\[\dcfkpPuvx]|[^ -~]| {2}/;
// Linters also report an empty class, and an escape that a class does not need.
const PORTABLE_CLASS = /^\[(?!\^?\])(?:\\[dDsSwWnrt\\\]]|[^\\])+\]$/;

/** A regular expression literal for `pattern`, if it is safe on every input and passes users' compilers and linters. */
export function renderRegexLiteral(pattern: string): string | undefined {
  const compiled = compilePattern(pattern);
  if (!(compiled instanceof RegExp) || UNPORTABLE_SYNTAX.test(compiled.source)) return undefined;
  const tokens: string[] = compiled.source.match(CHARACTER_CLASS) ?? [];
  return tokens.every((token) => token.startsWith("\\") || PORTABLE_CLASS.test(token)) ? String(compiled) : undefined;
}
