import { isSafeForBacktracking } from "./backtracking-cost.ts";
import { type Automaton, buildAutomaton } from "./build-automaton.ts";
import { parsePattern } from "./parse-pattern.ts";
import { toUnicodePattern } from "./patterns.ts";
import { runAutomaton } from "./run-automaton.ts";

// A running `RegExp` cannot be interrupted without node:vm, which edge runtimes lack, and a server's pattern can take
// exponential time or overflow the stack. So `RegExp` runs only provably linear patterns, and an automaton the others.

const MAX_CACHED_PATTERNS = 1000;
// V8 stops optimizing loops once a process has compiled many expressions, and then uses stack space for each character.
const MAX_REGEXP_TEXT_LENGTH = 1_000_000;

const compiledPatterns = new Map<string, RegExp | Automaton | undefined>();

/** Whether `text` matches a schema's `pattern`. Returns `undefined` if that cannot be decided safely: the server decides. */
export function matchesRegex(pattern: string, text: string): boolean | undefined {
  const compiled = compilePattern(pattern);
  if (!(compiled instanceof RegExp)) return compiled && runAutomaton(compiled, text);
  if (text.length <= MAX_REGEXP_TEXT_LENGTH) return compiled.test(text);
  const root = parsePattern(compiled.source);
  const automaton = root && buildAutomaton(root);
  return automaton && runAutomaton(automaton, text);
}

/** Returns a `RegExp` only if it runs in linear time, and `undefined` for a pattern that is left to the server. */
export function compilePattern(pattern: string): RegExp | Automaton | undefined {
  if (!compiledPatterns.has(pattern)) {
    if (compiledPatterns.size >= MAX_CACHED_PATTERNS) compiledPatterns.clear();
    const source = toUnicodePattern(pattern);
    const root = source === undefined ? undefined : parsePattern(source);
    compiledPatterns.set(
      pattern,
      root && (isSafeForBacktracking(root) ? new RegExp(source as string, "u") : buildAutomaton(root)),
    );
  }
  return compiledPatterns.get(pattern);
}
