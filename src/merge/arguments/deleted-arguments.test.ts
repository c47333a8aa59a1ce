import { expect, test } from "vitest";
import { findRemovedArguments } from "./deleted-arguments.ts";

const A = 'a: z.string().describe("First").optional()';
const B = "b: z.looseObject({ c: z.int() })";
const renderFile = (schema, input = "input") => `import { shape } from "./shape.js";
  export const schema = ${schema};
  export const it = tool({ inputSchema: toolSchema(schema), execute: (input) => callTool(${input}) });`;

test.for<any>([
  ["a narrowed argument", `z.strictObject({ a: z.literal("x"), ${B} })`, []],
  ["a deleted argument", `z.strictObject({ ${B} })`, ["deleted a"]],
  ["an omitted argument", `z.strictObject({ ${A}, ${B} }).omit({ a: true })`, ["deleted a"]],
  ["a picked argument", `z.strictObject({ ${A}, ${B} }).pick({ a: true })`, ["deleted b"]],
  ["a nested deletion", `z.strictObject({ ${A}, b: z.looseObject({}) })`, ["deleted b.c"]],
  ["a rename", `z.strictObject({ new${A}, ${B} })`, ["renamed a"], "{ a: input.newa }"],
  ["an imported shape", `z.strictObject({ ...shape, ${B} })`, ["partial a"]],
  ["an imported extension", `z.strictObject({ ${B} }).extend(shape)`, ["partial a"]],
  ["an imported schema", "shape", ["partial a", "partial b"]],
])("classifies %s", ([, schema, expected, input]) => {
  const removed = findRemovedArguments(renderFile(`z.strictObject({ ${A}, ${B} })`), renderFile(schema, input));
  expect(removed?.map(({ kind, path }) => `${kind} ${path.join(".")}`)).toEqual(expected);
});
