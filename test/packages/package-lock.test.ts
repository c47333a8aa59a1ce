import { expect, test } from "vitest";
import { compareLockfiles } from "../../src/packages/compare-lockfiles.ts";
import { usesProjectCopy } from "../../src/packages/project-copy.ts";
import { matchLockfile, parseLockfile } from "../../src/runtime/stdio/lockfile.ts";
import { parseRunnerCommand } from "../../src/runtime/stdio/package-runner.ts";
import { createProject } from "../support/project.ts";

function parseEntry(line) {
  const [command, ...args] = line.split(" ");
  return { command, args, env: {} };
}

function parseLine(line): any {
  const { command, args } = parseEntry(line);
  return parseRunnerCommand(command, args);
}

function createLockfile(entries, dependencies: object = { pkg: "^1" }) {
  const packages = Object.entries<object>(entries).map(([name, entry]) => [
    `node_modules/${name}`,
    { integrity: "sha512-a", ...entry },
  ]);
  return {
    manager: "npm" as const,
    text: JSON.stringify({ packages: { "": { dependencies }, ...Object.fromEntries(packages) } }),
  };
}

test.each([
  ["npx -y pkg --port 1", { packages: { pkg: "*" }, executable: undefined, args: ["--port", "1"] }],
  ["cmd /c npx.cmd --yes @a/b@^1.2 -y", { packages: { "@a/b": "^1.2" }, args: ["-y"] }],
  ["npx -p a@1 --package=b -- run x", { packages: { a: "1", b: "*" }, executable: "run", args: ["x"] }],
  ["npm exec pkg one --yes -- --two", { packages: { pkg: "*" }, args: ["one", "--two"] }],
  ["pnpm dlx pkg@latest", { manager: "npm", managerPath: "npm", packages: { pkg: "latest" } }],
  ["bunx pkg", { manager: "npm" }],
  [
    "/opt/bin/npx --registry https://r.test --ignore-scripts pkg",
    { managerPath: "/opt/bin/npm", managerArgs: ["--ignore-scripts", "--registry=https://r.test"] },
  ],
  ["uvx pkg[cli]@1.2 x", { manager: "uv", packages: { "pkg[cli]": "1.2" }, executable: "pkg", args: ["x"] }],
  [
    "uv tool run -p 3.12 --from pkg>=1,<2 --with a[x,y],b==2 run",
    { python: "3.12", packages: { pkg: ">=1,<2", "a[x,y]": "*", b: "2" }, executable: "run" },
  ],
])("parses `%s`", (line, expected) => {
  expect(parseLine(line)).toMatchObject({ ...expected, unsupported: undefined });
});

test.each([
  ["npx ./server", "./server"],
  ["npx server.tgz", "server.tgz"],
  ["npx github:a/b", "github:a/b"],
  ["npx pkg@${VERSION}", "pkg@${VERSION}"],
  ["npx --node-options=--inspect pkg", "--node-options"],
  ["npm exec pkg --port 1", "--port"],
  ["uvx --from git+https://host.test/a run", "git+https://host.test/a"],
  ["uvx --python /usr/bin/python3 pkg", "--python"],
])("`%s` cannot have a package lock", (line, argument) => {
  expect(parseLine(line).unsupported).toBe(argument);
});

test.each(["node npx", "npm run server", "uv run server.py", "docker run image"])(
  "`%s` is no package runner",
  (line) => {
    expect(parseLine(line)).toBeUndefined();
  },
);

test("a command matches its lock only if it allows the locked version of exactly the locked packages", () => {
  const lockfile = createLockfile({ pkg: { version: "1.2.0" } });
  const matchLine = (line) => () => matchLockfile(lockfile, parseEntry(line), "s");
  for (const line of ["npx pkg@^1", "npx pkg@1.2.0", "bunx pkg", "npx -y pkg@latest x"])
    expect(matchLine(line), line).not.toThrow();
  for (const line of [
    "npx pkg@1.3.0",
    "npx pkg@^2",
    "npx pkg@next",
    "npx other",
    "npx -p pkg -p b x",
    "uvx pkg",
    "node pkg",
    "npx --call=x pkg",
  ])
    expect(matchLine(line), line).toThrow(expect.objectContaining({ reason: "lock_mismatch" }));
});

test("a package without an integrity hash, or from outside the registry, is rejected", () => {
  for (const entry of [
    { integrity: undefined },
    { resolved: "git+ssh://host.test/a.git" },
    { version: undefined, link: true },
  ])
    expect(() => parseLockfile(createLockfile({ pkg: { version: "1.0.0", ...entry } }))).toThrow('"pkg"');
});

test("the comparison covers every version of a package in the tree, and ignores its location", () => {
  const [one, two] = [{ version: "1.0.0" }, { version: "2.0.0" }];
  const previous = createLockfile({ gone: one, moved: one, swapped: one, twice: one });
  const next = createLockfile({
    "twice/node_modules/moved": one,
    swapped: { ...one, integrity: "sha512-b" },
    twice: one,
    "swapped/node_modules/twice": { ...two, hasInstallScript: true },
  });
  expect(compareLockfiles(previous, next)).toEqual([
    { name: "gone", kind: "removed", from: ["1.0.0"], to: [] },
    { name: "swapped", kind: "replaced", from: ["1.0.0"], to: ["1.0.0"] },
    { name: "twice", kind: "changed", from: ["1.0.0"], to: ["1.0.0", "2.0.0"], installScript: "new" },
  ]);
});

test("the project's copy is used where npx would use it", () => {
  const project = createProject({ manifest: { devDependencies: { own: "^1" } } });
  project.write("node_modules/own/package.json", { version: "1.2.0" });
  project.write("node_modules/.bin/own-bin", "");
  const usesCopy = (line) => usesProjectCopy(parseEntry(line), project.root, parseLine(line));
  const expected = ["npx own", "npx own@1.2.0", "npx own@^1", "npx own-bin", "npx zod", "bunx own"];
  const others = ["npx own@latest", "npx own@2.0.0", "npx other", "pnpm dlx own", "uvx own"];
  expect([...expected, ...others].filter(usesCopy)).toEqual(expected);
});
