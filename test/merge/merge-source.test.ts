import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { expect, test } from "vitest";
import { isEdited, mergeSource } from "../../src/merge/merge-source.ts";
import { isValidSource } from "../../src/merge/syntax-tree.ts";
import { resolveConflicts } from "../support/conflicts.ts";
import { generateIndex } from "./generate-index.ts";

const mergeTexts = (base, local, upstream) => mergeSource({ base, local, upstream });
const joinLines = (...lines) => `${lines.join("\n")}\n`;
const renderCall = (...members) => joinLines("f({", ...members.map((member) => `  ${member}`), "});");
const renderImport = (names, module) => `import { ${names} } from "${module}";`;

// biome-ignore format: one row a line
test.each([
  // Title, base, local, upstream and expected text.
  ["adjacent keys", "f({ a: 1, b: 1 })", "f({ a: 2, b: 1 })", "f({ a: 1, b: 2 })", "f({ a: 2, b: 2 })"],
  ["sorted keys", "f({ b: 1, a: 1 })", "f({ a: 1, b: 1 })", "f({ b: 2, a: 1 })", "f({ a: 1, b: 2 })"],
  ["a key added by each", "f({ a: 1 })", "f({ a: 1, y: 1 })", "f({ a: 1, u: 1 })", "f({ a: 1, u: 1, y: 1 })"],
  ["a deleted key that upstream changes", "f({ a: 1, b: 1 })", "f({ b: 1 })", "f({ a: 2, b: 1 })", "f({ b: 1 })"],
  ["a key for an emptied object", "f({ a: 1 })", "f({})", "f({ a: 1, b: 2 })", "f({ b: 2 })"],
  ["a removed last key", "f({ a: 1, b: 1 })", "f({ a: 2, b: 1 })", "f({ a: 1 })", "f({ a: 2 })"],
  ["removed first keys", "f({ a, b, c: 1 })", "f({ a, b, c: 2 })", "f({ c: 1 })", "f({ c: 2 })"],
  ["replaced keys", "f({ a: 1 })", "f({a: 1})", "f({ b: 1, c })", "f({b: 1, c})"],
  ["a spread", "f({ a: 1 })", "f({ ...local, a: 1 })", "f({ a: 2 })", "f({ ...local, a: 2 })"],
  ["links", 'z.string().describe("a")', 'z.string().max(5).describe("a")', 'z.string().describe("b")', 'z.string().max(5).describe("b")'],
  ["nullable after a check", 'z.string().describe("a")', 'z.string().describe("a").max(5)', 'z.string().nullable().describe("a")', 'z.string().describe("a").max(5).nullable()'],
  ["a check before a transform", "z.string()", "z.string().transform(t)", "z.string().min(1).optional()", "z.string().min(1).transform(t).optional()"],
  ["a deleted description", 'z.int().describe("a")', "z.int()", 'z.int().describe("b")', "z.int()"],
  ["a reworded argument of a new type", 'z.int().describe("a")', 'z.int().describe("b")', 'z.string().describe("a")', 'z.string().describe("b")'],
  ["an object that closes", "z.looseObject({ a, b })", "z.looseObject({ a })", "z.strictObject({ a, b })", "z.strictObject({ a })"],
  ["an object that opens, with every key", "z.strictObject({ a, b })", "z.strictObject({ a, b, c })", "z.looseObject({ a, b })", "z.looseObject({ a, b, c })"],
  ["keys that moved to a constant", "f({ a: 1, b: 1, c: 1 });", "const m = { a: 1, b: 1 }; f({ ...m, c: 1 });", "f({ a: 2, c: 2, d: 1 });", "const m = { a: 2 }; f({ ...m, c: 2, d: 1 });"],
  ["a deleted key beside a constant", "f({ a: 1, b: 1 });", "const m = { y: 1 }; f({ ...m, b: 1 });", "f({ a: 2, b: 2 });", "const m = { y: 1 }; f({ ...m, b: 2 });"],
  ["a value removed from a narrowed enum", "z.enum([1, 2, 3])", "z.enum([1, 2])", "z.enum([2, 3])", "z.enum([2])"],
  ["a wrapper", "t({ a: 1 })", "bind(t({ a: 1 }), { a: 1 })", "t({ a: 2 })", "bind(t({ a: 2 }), { a: 1 })"],
  ["a wrapped chain", 'z.int().describe("a")', 'z.preprocess(p, z.int().describe("a"))', 'z.int().describe("b")', 'z.preprocess(p, z.int().describe("b"))'],
  ["a longer description", 'f({ d: "a" })', 'f({ d: "a" + more })', 'f({ d: "b" })', 'f({ d: "b" + more })'],
  ["another function around the same object", "t({ a: 1, b: 1 })", "local({ a: 1, b: 1 })", "t({ a: 1, b: 2 })", "local({ a: 1, b: 2 })"],
  ["upstream's wrapper", "z.array(z.int())", "z.array(z.int().max(1))", "c(z.array(z.int()), {})", "c(z.array(z.int().max(1)), {})"],
  ["a wrapper that upstream removes", "c(z.array(z.int()), {})", "c(z.array(z.int().max(1)), {})", "z.array(z.int())", "z.array(z.int().max(1))"],
  ["a method for an arrow", "f({ e: (i) => c(i) })", "f({ async e(i) { return c(i); } })", "f({ e: (i) => c(i, o) })", "f({ async e(i) { return c(i, o); } })"],
  ["a function for a constant", "export const a = (g) => t(1);", "export function a(g) { return t(1); }", "export const a = (g) => t(2);", "export function a(g) { return t(2); }"],
  ["a renamed export", "export const a = t({ b, c, d, e: 1 });", "export const x = t({ b, c, d, e: 1 });", "export const a = t({ b, c, d, e: 2 });", "export const x = t({ b, c, d, e: 2 });"],
  ["options added by each", "c(i)", "c(i, { local })", "c(i, { output })", "c(i, { output, local })"],
  ["a changed argument", "c(g, i, o)", "c(g, { ...i, a: 1 }, o)", "c(g, i, o, x)", "c(g, { ...i, a: 1 }, o, x)"],
  ["a new parameter", "f(() => e({ a: 1 }))", "f(() => e({ a: 2 }))", "f((env) => e({ a: 1, b }))", "f((env) => e({ a: 2, b }))"],
  ["a bare parameter that is removed", "f((env) => e(1))", "f(env => e(2))", "f(() => e(1))", "f(() => e(2))"],
  ["a reordered command line", 'f(["a", "b"], 1)', "f(['a', 'b'], 2)", 'f(["b", "a"], 1)', "f(['b', 'a'], 2)"],
  ["parentheses", "x = a * b;", "x = a * c;", "x = (a + 1) * b;", "x = (a + 1) * c;"],
  ["members of a type", "type A = { a: 1; b: 1 };", "type A = { a: 2; b: 1 };", "type A = { a: 1; b: 1; c: 1 };", "type A = { a: 2; b: 1; c: 1 };"],
  ["a comment on a key that is removed", renderCall("a,", "b,"), renderCall("// why", "a, // so", "b,"), renderCall("b,"), renderCall("// why", "// so", "b,")],
  ["a comment inside removed code", renderCall("a: [1],", "b,"), renderCall("a: [/* why */ 1],", "b,"), renderCall("b,"), renderCall("/* why */", "b,")],
  ["comments around an inserted key", renderCall("a,", "b,"), renderCall("a, // so", "// why", "b,"), renderCall("a,", "n,", "b,"), renderCall("a, // so", "n,", "// why", "b,")],
  ["the user's style", renderCall('a: "x",'), "f({\r\n\ta: 'x'\r\n})\r\n", renderCall('a: "x",', "b: {", '  c: "y",', "},"), "f({\r\n\ta: 'x',\r\n\tb: {\r\n\t\tc: 'y',\r\n\t}\r\n})\r\n"],
  ["statements", joinLines("function f() {", "  a(1);", "  b(1);", "}"), joinLines("function f() {", "  a(2);", "  local();", "  b(1);", "}"), joinLines("function f() {", "  a(1);", "  b(3);", "  c();", "}"), joinLines("function f() {", "  a(2);", "  local();", "  b(3);", "  c();", "}")],
  ["upstream's comment", joinLines("/** a */", "export const a = 1;"), joinLines("/** a */", "// local", "export const a = 2;"), joinLines("/** b */", "export const a = 1;"), joinLines("/** b */", "// local", "export const a = 2;")],
  ["the header", joinLines("// a", renderImport("a", "a"), "a(1);"), joinLines("// a", renderImport("a", "a"), "a(2);"), joinLines("// b", renderImport("a", "a"), "a(1);"), joinLines("// b", renderImport("a", "a"), "a(2);")],
  ["sorted imports", joinLines(renderImport("z", "z"), renderImport("b", "m"), "b(z);"), joinLines(renderImport("b", "m"), renderImport("z", "z"), "b(z);"), joinLines(renderImport("z", "z"), renderImport("a, b", "m"), "b(z, a);"), joinLines(renderImport("a, b", "m"), renderImport("z", "z"), "b(z, a);")],
  ["a module that moves", joinLines(renderImport("t", "./6.js"), "t();"), joinLines(renderImport("bind, t", "./6.js"), "bind(t());"), joinLines(renderImport("t", "./7.js"), "t();"), joinLines(renderImport("bind, t", "./7.js"), "bind(t());")],
  ["an import that the user still needs", joinLines(renderImport("a", "m"), "f(a);"), joinLines(renderImport("a", "m"), "f(a);", "g(a);"), joinLines("f();"), joinLines(renderImport("a", "m"), "f();", "g(a);")],
  ["an import that the user deleted and upstream needs again", joinLines(renderImport("c", "m"), "f({ a: c });"), joinLines("f({});"), joinLines(renderImport("c", "m"), "f({ a: c, b: c });"), joinLines(renderImport("c", "m"), "f({ b: c });")],
  ["an import for a deleted key", joinLines("f({ a: 1 });"), joinLines("f({});"), joinLines(renderImport("c", "m"), "f({ a: c });"), joinLines("f({});")],
  ["a constant that the user deleted and upstream needs again", joinLines("const c = 1;", "f({ a: c });"), joinLines("f({});"), joinLines("const c = 2;", "f({ a: c, b: c });"), joinLines("const c = 2;", "f({ b: c });")],
  ["a constant that loses its last use", joinLines("const c = 1;", "f({ a: c, b: c });"), joinLines("const c = 1;", "f({ b: c });"), joinLines("const c = 1;", "f({ a: c });"), joinLines("f({ });")],
  ["a constant that upstream keeps for its effect", joinLines("const c = e();", "f({ c, a: 1 });"), joinLines("const c = e();", "f({ c, a: 2 });"), joinLines("const c = e();", "const d = e();", "f({ a: 1 });"), joinLines("const c = e();", "const d = e();", "f({ a: 2 });")],
  ["a renamed constant that upstream drops", joinLines("const c = e(1, 2, 3, 4);", "f(c);"), joinLines("export const m = e(1, 2, 3, 4);", "f();"), joinLines("f();"), joinLines("export const m = e(1, 2, 3, 4);", "f();")],
  ["a function that moves to a module", joinLines("function h() {}", "h(1);"), joinLines("function h() {}", "h(2);"), joinLines(renderImport("h", "m"), "h(1);"), joinLines(renderImport("h", "m"), "h(2);")],
  ["an expression that upstream moves to a constant", joinLines("f(g({ a: 1, b: 1 }));"), joinLines("f(g({ a: 2, b: 1 }));"), joinLines("export const c = g({ a: 1, b: 2 });", "f(c);"), joinLines("export const c = g({ a: 2, b: 2 });", "", "f(c);")],
  ["an expression that upstream moves to a thunk", joinLines("f(", "  g({", "    a: 1,", "    b: `x", "    y`,", "  }),", ");"), joinLines("f(", "  g({", "    // why", "    b: `x", "    y`,", "  }),", ");"), joinLines("const c = /* pure */ (() => g({ a: 1, b: `x", "    y` }))();", "f(c);"), joinLines("const c = /* pure */ (() => g({", "  // why", "  b: `x", "    y`,", "}))();", "", "f(c);")],
  ["a moved expression that needs a later constant", joinLines("const t = () => f(g({ a: 1 }));"), joinLines("const t = () => f(g({ ...m }));", "const m = { a: 1 };"), joinLines("const c = g({ a: 2 });", "const t = () => f(c);"), joinLines("const t = () => f(c);", "const m = { a: 2 };", "", "const c = g({ ...m });")],
  ["a moved expression that needs a block-scoped constant", joinLines("const t = () => f(g({ a: 1 }));"), joinLines("const t = () => {", "  // why", "  const m = { a: 1 }; // so", "  return f(g({ ...m }));", "};"), joinLines("const c = g({ a: 2 });", "const t = () => f(c);"), joinLines("// why", "const m = { a: 2 }; // so", "", "const c = g({ ...m });", "", "const t = () => {", "  return f(c);", "};")],
  ["an expression that both sides move", joinLines("f(g({ a: 1, b: 1 }));"), joinLines("const m = g({ a: 2, b: 1 });", "f(m);"), joinLines("export const c = g({ a: 1, b: 2 });", "f(c);"), joinLines("const m = g({ a: 2, b: 2 });", "export const c = m;", "", "f(c);")],
  ["an expression that both sides move to one name", joinLines("f(g({ a: 1, b: 1 }));"), joinLines("const c = g({ a: 2, b: 1 });", "f(c);"), joinLines("const c = g({ a: 1, b: 2 });", "f(c);"), joinLines("const c = g({ a: 2, b: 2 });", "f(c);")],
  ["an object that becomes a definition", joinLines("f({ a: z.object({ x, y }).optional() });"), joinLines("f({ a: z.object({ x }).optional() });"), joinLines("const c = z.lazy(() => z.object({ x, y }));", "f({ a: c.optional() });"), joinLines("const c = z.lazy(() => z.object({ x }));", "", "f({ a: c.optional() });")],
  ["a module that becomes a package", joinLines(renderImport("t", "../r/7.js"), "t();"), joinLines(renderImport("bind, t", "../r/7.js"), renderImport("type U", "../r/7.js"), "bind<U>(t());"), joinLines(renderImport("t, v", "p/7"), "t(v);"), joinLines(renderImport("bind, t, v", "p/7"), renderImport("type U", "p/7"), "bind<U>(t(v));")],
  ["a re-export whose module moves", joinLines('export { a } from "../r/7.js";'), joinLines('export { a, b } from "../r/7.js";'), joinLines('export { a } from "p/7";'), joinLines('export { a, b } from "p/7";')],
  ["a new re-export from a file that the user deleted", joinLines(renderImport("a", "./a.js"), "f({ a });"), joinLines("f({});"), joinLines(renderImport("a", "./a.js"), 'export { s } from "./a.js";', "f({ a });"), joinLines("f({});")],
  ["a removed re-export from a file that the user renamed", joinLines('export { s } from "./a.js";', "f();"), joinLines('export { s } from "./b.js";', "f();"), joinLines("f();"), joinLines("f();")],
  ["a file that does not parse", joinLines("a(1);", "", "b(1);"), "a(1;\r\n\r\nb(1);\r\n", joinLines("a(1);", "", "b(2);"), "a(1;\r\n\r\nb(2);\r\n"],
])("merges %s", async (_name, base, local, upstream, expected) => {
  expect(await mergeTexts(base, local, upstream)).toBe(expected);
  expect(await mergeTexts(base, expected, upstream)).toBe(expected);
});

// biome-ignore format: one row a line
test.each([
  // The property `a` in base, local and upstream.
  ["two descriptions", 'z.int().describe("a")', 'z.int().describe("b")', 'z.int().describe("c")'],
  ["two limits", "z.int()", "z.int().max(1)", "z.int().max(2)"],
  ["a dropped limit that changes", "z.int().max(1)", "z.int()", "z.int().max(2)"],
  ["a limit for a type that changes", "z.int()", "z.int().max(1)", "z.string()"],
  ["two types", "z.string()", 'z.enum(["a"])', "z.int()"],
  ["a new value for a narrowed enum", "z.enum([1, 2])", "z.enum([1])", "z.enum([1, 2, 3])"],
  ["an object that opens to a deleted key", "z.strictObject({ a, b })", "z.strictObject({ a })", "z.looseObject({ a, b })"],
  ["a rule that accepts a deleted key", "z.strictObject({ a, b })", "z.strictObject({ a })", "z.object({ a, b }).catchall(c)"],
  ["a call that the user replaced", "c(i)", "local(i)", "c(i, o)"],
  ["an edited argument that is removed", "c(i, { o })", "c(i, { o, local })", "c(i)"],
])("marks %s as a conflict of one line", async (_name, ...values) => {
  const [base, local, upstream] = values.map((value, side) => renderCall(`x: ${side & 1},`, `a: ${value},`, `y: ${side & 2},`));
  const block = ["<<<<<<< yours", `  a: ${values[1]},`, "=======", `  a: ${values[2]},`, ">>>>>>> upstream"];
  expect(await mergeTexts(base, local, upstream)).toBe(joinLines("f({", "  x: 1,", ...block, "  y: 2,", "});"));
});

test("either side is valid when upstream replaces an edited last key", async () => {
  const merged = await mergeTexts(
    renderCall("a: 1,", "b: 1,"),
    renderCall("a: 1,", "b: 2"),
    renderCall("a: 1,", "c: 1,"),
  );
  expect(merged).toBe(
    joinLines("f({", "  a: 1,", "  c: 1,", "<<<<<<< yours", "  b: 2", "=======", ">>>>>>> upstream", "});"),
  );
});

test("a changed key that may have moved to another module is a conflict", async () => {
  const local = renderCall("...imported,", "b: 1,");
  const merged = await mergeTexts(renderCall("a: 1,", "b: 1,"), local, renderCall("a: 2,", "b: 1,"));
  expect([resolveConflicts(merged, "local"), resolveConflicts(merged, "upstream")]).toEqual([
    local,
    expect.stringContaining("a: 2"),
  ]);
});

test("a change to one argument does not reach another that shares the user's constant", async () => {
  const local = `const id = z.string();\n${renderCall("a: id,", "b: id,")}`;
  const [base, upstream] = ["", ".max(1)"].map((link) => renderCall(`a: z.string()${link},`, "b: z.string(),"));
  const merged = await mergeTexts(base, local, upstream);
  expect([resolveConflicts(merged, "local"), resolveConflicts(merged, "upstream")]).toEqual([
    local,
    local.replace("a: id", "a: z.string().max(1)"),
  ]);
});

test.each([
  [
    "uses a parameter",
    "const t = (p) => f(g({ a: 1 }));",
    "const t = (p) => f(g({ a: p }));",
    "const t = (p) => f(c);",
  ],
  ["has a method of its type", "f(z.int().optional());", "f(z.int().max(1).optional());", "f(c.optional());"],
])("an edited expression that %s cannot follow upstream into a constant", async (_name, base, local, reference) => {
  const merged = await mergeTexts(
    joinLines(base),
    joinLines(local),
    joinLines("const c = z.lazy(() => g({ a: 1 }));", reference),
  );
  expect(resolveConflicts(merged, "local")).toContain(local);
  expect(resolveConflicts(merged, "upstream")).toContain(reference);
});

test("markers are never entirely inside a template literal", async () => {
  const [base, local, upstream] = ["a", "b", "c"].map((word) => renderCall(`d: \`first\n${word}\nlast\`,`));
  const merged = await mergeTexts(base, local, upstream);
  expect(isValidSource(merged)).toBe(false);
  expect([resolveConflicts(merged, "local"), resolveConflicts(merged, "upstream")]).toEqual([local, upstream]);
});

test("a removed tool that the index wraps is a conflict, and upstream's side does not reference it", async () => {
  const [base, upstream] = [await generateIndex(["a", "b"]), await generateIndex(["a"])];
  const merged = await mergeTexts(base, base.replace("b: bTool,", "b: guard(bTool),"), upstream);
  expect(resolveConflicts(merged, "upstream")).toBe(upstream);
  expect(resolveConflicts(merged, "local")).toMatch(/import { bToolWithClient }.*const bTool = .*guard\(bTool\)/s);
});

const runtimeDirectory = join(import.meta.dirname, "../../src/runtime");
const runtimeModules = readdirSync(runtimeDirectory, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts") && !name.includes(".test."))
  .map((name) => readFileSync(join(runtimeDirectory, name), "utf8"));
const applyOtherStyle = (text) =>
  format(text, {
    parser: "typescript",
    printWidth: 60,
    singleQuote: true,
    semi: false,
    useTabs: true,
    endOfLine: "crlf",
    arrowParens: "avoid",
    trailingComma: "none",
  });

test("a formatter is not an edit of the runtime, and a reformatted module merges into any other module", async () => {
  for (const [moduleIndex, base] of runtimeModules.entries()) {
    const local = await applyOtherStyle(base);
    expect(isEdited(base, local), local).toBe(false);
    const upstream = runtimeModules.at(moduleIndex - 1);
    const merged = await mergeTexts(base, local, upstream);
    const stripComments = (text) => text.replace(/\/\*\*.*?\*\/|(?<=^\s*)\/\/ [^\n]*/gms, "");
    expect(isEdited(stripComments(upstream), stripComments(merged)), merged).toBe(false);
  }
});

test.each([
  ["a comment", "a(); // local", true],
  ["a value", "a(1);", true],
  ["an import", 'import { b } from "b"; a();', true],
  ["broken code", "a(", true],
  ["layout", "(a\r\n())", false],
])("whether %s is an edit", (_name, local, expected) => {
  expect(isEdited("a();\n", local)).toBe(expected);
});
