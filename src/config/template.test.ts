import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resolveServer } from "./resolve-server.ts";
import { escapeTemplate, parseTemplate } from "./template.ts";

const parameters = { seed: 7, numRuns: 2000 };
const unit = fc.constantFrom(
  "$",
  "{",
  "}",
  "${",
  ":-",
  ":",
  "env:",
  "A",
  "B",
  "$&",
  "\\",
  "\n",
  "é",
  " ",
  "${A}",
  "${$}",
);
const arbitraryText = fc.string({ unit });
const expandTemplate = (template, env = {}) =>
  resolveServer({ name: "s", root: "/nowhere", entry: { command: "x", args: [template], env: {} } }, env).entry.args[0];

// An independent implementation of the grammar, one character at a time.
function expandWithReferenceParser(template, getValue) {
  let result = "";
  for (let index = 0; index < template.length;) {
    const end = template.startsWith("${", index) ? template.indexOf("}", index) : -1;
    const expression = end === -1 ? "" : template.slice(index + 2, end);
    const unprefixed = /^env:[A-Za-z_]/.test(expression) ? expression.slice(4) : expression;
    const [name, ...fallback] = unprefixed.split(":-");
    const isVariable = /^[A-Za-z_]\w*$/.test(name) && !expression.includes("${");
    if (expression === "$") result += "$";
    else if (isVariable) result += getValue(name, fallback.length > 0 ? fallback.join(":-") : undefined);
    else result += template[index];
    index = expression === "$" || isVariable ? end + 1 : index + 1;
  }
  return result;
}

test("any text expands as the grammar says, once, or names an unset variable", async () => {
  await fc.assert(
    fc.property(arbitraryText, arbitraryText, (template, A) => {
      let unsetVariable;
      const expected = expandWithReferenceParser(template, (name, fallback) => {
        const value = name === "A" ? A || (fallback ?? A) : fallback;
        if (value === undefined) unsetVariable ??= name;
        return value;
      });
      if (unsetVariable)
        expect(() => expandTemplate(template, { A })).toThrow(`needs the environment variable ${unsetVariable}.`);
      else expect(expandTemplate(template, { A })).toBe(expected);
    }),
    parameters,
  );
});

test("any text round-trips through escapeTemplate", async () => {
  await fc.assert(
    fc.property(arbitraryText, (text) => expandTemplate(escapeTemplate(text)) === text),
    parameters,
  );
});

test.each(["${", "${A:-", "${A:-$", "$"])("a megabyte of %s is read in linear time", (chunk) => {
  const text = `\${A:-${chunk.repeat(1_000_000 / chunk.length)}`;
  expect(parseTemplate(text)).toEqual([text]);
});
