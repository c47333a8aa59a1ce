import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { readValue, updateValue } from "../../src/clients/edit/document.ts";
import { rejectDuplicatePolicyKeys } from "../../src/config/policy/duplicate-keys.ts";
import { readPolicy } from "../../src/config/policy/read-policy.ts";
import { compareLockfiles } from "../../src/packages/compare-lockfiles.ts";
import { resolvePolicy } from "../../src/policy/resolve-policy.ts";
import { matchLockfile, PYTHON_HEADER, readLockfileContents } from "../../src/runtime/stdio/lockfile.ts";
import { parseRunnerCommand } from "../../src/runtime/stdio/package-runner.ts";
import { splitGitConflicts } from "../../src/vendor/git-conflicts/conflict-sides.ts";
import { mergeProjectText } from "../../src/vendor/git-conflicts/merge-project-text.ts";
import { mergeLocks } from "../../src/vendor/git-conflicts/merge-records.ts";
import { assertHandlesInputs, joinTokens, KEYS, mutateJson, mutateText, runPromptly, TIMEOUT_MS } from "./support.ts";

vi.setConfig({ testTimeout: TIMEOUT_MS });

const PUNCTUATION = [...`{}[]",:=.#'\\\n `, "//", "/*", '"""', "\r\n", "\uFEFF", "null"];
const JSONC =
  '{\n  // first\n  "a": { "b": [1, 2], "a": { "b": "x" }, }, /* second */\n  "b": 12345678901234567890\n}\n';
const TOML = `# first\nb = 1979-05-27\n[a]\nb = [1,\n 2] # second\n"a.b" = { a = 'x' }\n[a.a]\nb.a = """x\n"""\n[[c]]\na = 1\n`;

test("policy keys", async () => {
  const constraints = { a: { pattern: "^a+$", maxLength: 3, anyOf: [{ enum: ["a"] }] }, d: { items: { minimum: 1 } } };
  const override = { name: "n", description: "d", hide: ["c"], constraints, requireApproval: true };
  const entry = { toolPrefix: "p", maxResultCharacters: 1000, toolOverrides: { "*": { bind: { b: 1 } }, t: override } };
  const properties = { a: { type: "string" }, b: {}, c: {}, d: { type: "array" } };
  await assertHandlesInputs(mutateJson(entry), (raw) =>
    resolvePolicy(
      [{ policy: readPolicy(raw, "s"), label: "s" }],
      [{ name: "t", inputSchema: { type: "object", properties } }],
    ),
  );
  await assertHandlesInputs(mutateText(JSON.stringify(entry), PUNCTUATION), (text) =>
    rejectDuplicatePolicyKeys(text, "f"),
  );
});

test("git conflict sides", async () => {
  const lines = [
    "<<<<<<< HEAD\n",
    "<<<<<<< yours\n",
    "||||||| base\n",
    "=======\n",
    "=======\r\n",
    ">>>>>>> b\n",
    "a\n",
  ];
  await assertHandlesInputs(joinTokens(lines), (text) => {
    for (const side of Object.values<string>({ ...splitGitConflicts(text) }))
      expect(side.length).toBeLessThan(text.length);
  });
  await runPromptly(() => splitGitConflicts("<<<<<<< HEAD\n||||||| base\n=======\n".repeat(500)));
});

test("merged locks have each tool name once", async () => {
  const locks = fc.tuple(fc.subarray(KEYS), fc.subarray(KEYS)).map(([pinned, declined]) => ({
    tools: pinned.map((name) => ({ definition: { name } })),
    declined,
  }));
  await assertHandlesInputs(fc.record({ ancestor: locks, ours: locks, theirs: locks }), (versions) => {
    const { tools, declined } = mergeLocks(versions);
    const names = [...tools.map(({ definition }) => definition.name), ...declined];
    expect(names).toEqual([...new Set(names)]);
  });
});

test("a merged mcpin.json is valid", async () => {
  const texts = fc.oneof(
    mutateText(JSONC, PUNCTUATION),
    mutateJson({ a: { b: [1, 2], a: { b: "x" } } }).map((value) => JSON.stringify(value)),
    fc.constant(JSONC),
  );
  await assertHandlesInputs(
    fc.tuple(texts, texts),
    ([ours, theirs]) => {
      const text = mergeProjectText("mcpin.json", JSONC, { ours, theirs });
      if (text !== undefined) expect(() => readValue({ path: "mcpin.json", text })).not.toThrow();
    },
    { examples: [[JSONC, '{"a":{}}']] },
  );
});

test.each([
  ["f.json", JSONC],
  ["f.toml", TOML],
])("edits of %s", async (path, sample) => {
  const keyPaths = fc.array(fc.constantFrom("a", "a", "b", "c", ...KEYS), { minLength: 1, maxLength: 3 });
  const values = fc.constantFrom<unknown>(undefined, 1, 'x"\n', [], {}, { a: { b: ["x"] } });
  await assertHandlesInputs(fc.tuple(mutateText(sample, PUNCTUATION), keyPaths, values), ([text, keyPath, value]) =>
    updateValue({ path, text }, keyPath, value),
  );
});

test("a runner command requests a package or is unsupported", async () => {
  const tokens = [
    "-y",
    "--",
    "-p",
    "--from",
    "--with",
    "--python=",
    "--registry",
    "@s/a@^1",
    "a[b]==1,c",
    "a.tgz",
    "-",
    ...KEYS,
  ];
  const runners = fc.constantFrom("npx", "npm exec", "uvx", "uv tool run", "cmd /c npx.cmd", "pnpm dlx");
  await assertHandlesInputs(fc.tuple(runners, joinTokens(tokens, " ")), ([runner, line]) => {
    const [command = "", ...args] = `${runner} ${line}`.split(" ");
    const { packages = {}, unsupported } = parseRunnerCommand(command, args) ?? {};
    expect(unsupported ?? Object.keys(packages)[0]).toBeTypeOf("string");
  });
});

test("package lockfiles", async () => {
  const entry = { name: "a", version: "1.0.0", integrity: "sha512-x", bin: { a: "a.js" } };
  const npmLock = { packages: { "": { dependencies: { a: "*" } }, "node_modules/a": entry } };
  const header = { requested: { a: "*" }, python: "3.12" };
  const formatRequirements = (fields) => `${PYTHON_HEADER}${JSON.stringify(fields)}\na==1.0 \\\n  --hash=sha256:ab\n`;
  const lockfiles = fc.oneof(
    mutateJson(npmLock).map((lock) => ({ manager: "npm", text: JSON.stringify(lock) })),
    mutateJson(header).map((fields) => ({ manager: "uv", text: formatRequirements(fields) })),
    mutateText(formatRequirements(header), PUNCTUATION).map((text) => ({ manager: "uv", text })),
  );
  await assertHandlesInputs(fc.tuple(lockfiles, fc.constantFrom(["a"], ["a@2"])), ([lockfile, args]) => {
    const { packages, requested, python = "" } = readLockfileContents(lockfile, "s");
    const fields = packages.flatMap(({ name, version, executables }) => [name, version, ...Object.values(executables)]);
    for (const field of [python, ...fields, ...Object.values(requested)]) expect(field).toBeTypeOf("string");
    compareLockfiles(undefined, lockfile);
    matchLockfile(lockfile, { command: lockfile.manager === "npm" ? "npx" : "uvx", args }, "s");
  });
});
