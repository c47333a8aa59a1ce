import { expect, test } from "vitest";
import { toUnicodePattern } from "./patterns.ts";

test.each(["^[[:alpha:]]+$", "^[a-z[:digit:]_]$", "^[^]]+$", "^[]a]$", "^[a-z&&[^b]]$", "^a{,5}$"])(
  "%s is left to the server, because normalizing it would change its meaning",
  (pattern) => {
    expect(toUnicodePattern(pattern)).toBeUndefined();
  },
);

test.each([
  ["^\\[[a-z]+]$", "^\\[[a-z]+\\]$"],
  ["^[\\[a]]$", "^[\\[a]\\]$"],
  ["^[[a]\\_$", "^[[a]_$"],
  ["^[^]*$", "^[^]*$"],
])("%s is normalized to %s", (pattern, expected) => {
  expect(toUnicodePattern(pattern)).toBe(expected);
});

test.each(["[", "\\p{", "(?<a"])("a long run of %s is tokenized in linear time", (prefix) => {
  expect(toUnicodePattern(prefix.repeat(300_000))).toBeUndefined();
});
