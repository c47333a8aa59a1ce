import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildAutomaton } from "./build-automaton.ts";
import { compilePattern, matchesRegex } from "./match-pattern.ts";
import { parsePattern } from "./parse-pattern.ts";
import { runAutomaton } from "./run-automaton.ts";
import { compileValidator } from "./validate.ts";

test("the automaton agrees with RegExp on generated patterns", async () => {
  const character = fc.constantFrom(
    ...String.raw`a b A - . \w \s \n [ab] [^a] [\]|)] 😀 \ud83d\ude00 \u{61} \x62 \p{Lu} \.`.split(" "),
  );
  const quantifier = fc.constantFrom("", "", "", "*", "+", "?", "*?", "{2}", "{0,2}", "{2,}", "{0}");
  const { alternation } = fc.letrec<Record<string, string>>((tie) => {
    const createGroup = (...prefixes) =>
      fc.tuple(fc.constantFrom(...prefixes), tie("alternation")).map(([prefix, body]) => `(${prefix}${body})`);
    const quantify = (atom) => fc.tuple(atom, quantifier).map((parts) => parts.join(""));
    const term = fc.oneof(
      { maxDepth: 2, depthIdentifier: "term" },
      quantify(character),
      quantify(character),
      fc.constantFrom("^", "$", "\\b"),
      quantify(createGroup("", "?:", "?i:", "?ms:", "?s-i:")),
      createGroup("?=", "?!", "?<=", "?<!"),
    );
    const sequence = fc.array(term, { maxLength: 3 }).map((terms) => terms.join(""));
    return { alternation: fc.array(sequence, { minLength: 1, maxLength: 2 }).map((branches) => branches.join("|")) };
  });
  const texts = await fc.sample(fc.string({ unit: fc.constantFrom(..."aabA- \n😀"), maxLength: 5 }), {
    seed: 1,
    numRuns: 30,
  });
  const counts = { true: 0, false: 0 };
  for (const body of await fc.sample(alternation, { seed: 1, numRuns: 1000 })) {
    // V8 also attempts a match inside a surrogate pair, so the prefix advances by code points.
    for (const [pattern, reference] of [[`^(?:${body})$`], [body, `^[^]*?(?:${body})`]]) {
      const automaton = buildAutomaton(parsePattern(pattern));
      const regex = new RegExp(reference ?? pattern, "u");
      for (const text of automaton ? texts : []) {
        const expected = regex.test(text);
        if (runAutomaton(automaton, text) !== expected) expect.fail(JSON.stringify({ pattern, text, expected }));
        counts[String(expected)]++;
      }
    }
  }
  expect(Math.min(counts.true, counts.false)).toBeGreaterThan(10_000);
});

const LONG_TEXT = "a".repeat(500_000);

test.each([
  ["^([a-zA-Z0-9]+[-_ ]?)+$", "QuarterlyReportFinalDraftVersionTwo2027.pdf", "Quarterly Report"],
  ["^(a|a)*$", `${LONG_TEXT}!`, LONG_TEXT],
  ["^a*a*a*$", `${LONG_TEXT}!`, LONG_TEXT],
  ["a+$", `${LONG_TEXT}!`, LONG_TEXT],
  ["^\\w+a\\w+$", `${LONG_TEXT}!`, LONG_TEXT],
  ["^(?=(a+)+$)", `${LONG_TEXT}!`, LONG_TEXT],
  ["(?<=^(a+)+)b", `!${LONG_TEXT}b`, `${LONG_TEXT}b`],
  [`^${"a?".repeat(40)}a{40}$`, "a".repeat(39), "a".repeat(40)],
  ["^(?:a{1,9}){1,9}$", `${"a".repeat(60)}!`, "a".repeat(60)],
  ["^(?i:ab)c$", "ABC", "ABc"],
  ["^(?:(?<n>a)|(?<n>b))$", "c", "b"],
  ["^(\\w+)-\\1$", "ab-ac", "ab-ab"],
])("%s is enforced in linear time", (pattern, invalidText, validText) => {
  expect([matchesRegex(pattern, invalidText), matchesRegex(pattern, validText)]).toEqual([false, true]);
});

test.each([
  ["^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$", "QQ=="],
  ["^[A-Za-z0-9+/]*={0,2}$", "QQ=="],
  ["^[A-Za-z0-9+/=]+?$", "QQ=="],
  ["^[A-Za-z0-9+/=]{8,}$", "QQ=="],
  ["^.+$", "😀"],
  ["^[\\w\\s]+$", "\u2003"],
])("%s accepts a 20 MB value without a stack overflow", (pattern, suffix) => {
  expect(matchesRegex(pattern, "QUJD".repeat(5_000_000) + suffix)).toBe(true);
});

test("a simple pattern decides a 20 MB value when V8 does not optimize regular expressions", () => {
  const script = `import { matchesRegex } from ${JSON.stringify(new URL("match-pattern.ts", import.meta.url))};
    console.log(JSON.stringify(["", "!"].map((suffix) => matchesRegex("^[A-Z]+$", "QUJD".repeat(5e6) + suffix))));`;
  const stdout = execFileSync(process.execPath, ["--no-regexp-optimization", "--input-type=module", "-e", script]);
  expect(JSON.parse(String(stdout))).toEqual([true, false]);
});

test.each([
  "^[a-zA-Z0-9_-]+$",
  "^\\d{4}-\\d{2}-\\d{2}$",
  "^[\\w.-]+/[\\w.-]+$",
  "^[\\w.-]+\\.(png|svg)$",
  "^https?://",
])("%s runs as a RegExp", (pattern) => {
  expect(compilePattern(pattern)).toBeInstanceOf(RegExp);
});

test.each([
  ["a backreference after nested repetition", "^(a+)+\\1$", `${"a".repeat(60)}!`],
  ["too many states", "^(?:(?:a{1,999}){1,999}){1,999}$", "!"],
  ["too many nested groups", `${"(".repeat(2000)}a${")".repeat(2000)}`, "!"],
  ["too many steps", "a{1,5000}b", LONG_TEXT],
])("a pattern with %s is left to the server", (_title, pattern, text) => {
  expect(matchesRegex(pattern, text)).toBeUndefined();
});

const undecided = { pattern: "^(a+)+\\1$" };

test.each([
  [{ not: undecided }, "b"],
  [{ not: { not: undecided } }, "aa"],
  [{ oneOf: [undecided, { const: "b" }] }, "b"],
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  [{ if: undecided, then: false }, "b"],
  [{ if: undecided, else: false }, "aa"],
  [{ contains: undecided, maxContains: 1 }, ["aa", "b"]],
  [{ not: { patternProperties: { [undecided.pattern]: false } } }, { aa: 1 }],
])("a pattern that is left to the server causes no rejection in %j", (schema, value) => {
  expect(compileValidator(schema)(value)).toBeUndefined();
});
