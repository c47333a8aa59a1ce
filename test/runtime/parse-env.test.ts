import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseEnv } from "../../src/runtime/stdio/parse-env.ts";

test.each([
  ['export A="b c" # note', "b c"],
  ["  # B=1\n \t\nnot a setting\n\texport\tA = 1 \n#A=2", "1"],
  ["B=1\rA=2\r", "2"],
  ["A=pa#ss=w # note", "pa#ss=w"],
  ["A= # note\nB=1", ""],
  ['A="one\r\nB=two\\n\\"3\\""', 'one\nB=two\n"3"'],
  ["A='C:\\new ${B} #'", "C:\\new ${B} #"],
])("%j", (text, value) => {
  expect(parseEnv(text, ".env").A).toBe(value);
});

test("an unterminated quote is an error with its line number, and consumes no other variable", () => {
  expect(() => parseEnv('B=1\nA="open\nC="x"', ".env")).toThrow(".env:2: the value of A");
});

test("quoted values round-trip between comments and blank lines", async () => {
  const value = fc.string({ unit: fc.constantFrom(..."a\"'`\\#= \n\r$né") });
  const ignoredLine = fc.constantFrom("", " \t", "  # A='", "words", "\n");
  const line = fc.tuple(value, ignoredLine, fc.constantFrom("\n", "\r\n"));
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const text = lines
        .map(([lineValue, separator, end], n) => `V${n}=${JSON.stringify(lineValue)}${end}${separator}${end}`)
        .join("");
      expect(Object.values(parseEnv(text, ".env"))).toEqual(lines.map(([lineValue]) => lineValue));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("any text yields variables or an error with a line number", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("A=", "export ", ..."a\"'\\#= \n\r\u2028") }), (text) => {
      try {
        return Object.keys(parseEnv(text, ".env")).every((name) => /^\w+$/.test(name));
      } catch (error) {
        return /^\.env:\d+: /.test(error.message);
      }
    }),
    { seed: 7, numRuns: 2000 },
  );
});
