import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import {
  callDirectly,
  clearCaches,
  expectCodeEverywhere,
  readReport,
  startEntryPointCalls,
  VENDORED_CALL,
} from "../packages/entry-points.ts";
import { createInstallScript, publishLibrary, publishServer, startNpmRegistry } from "../packages/registry.ts";
import { createProjectWithMcpin } from "../support/package.ts";
import { startProcess } from "../support/processes.ts";
import { createProject, repository } from "../support/project.ts";

const COMMAND = ["npx", "-y", "notes-server", "--flag"];
const REVIEWED_CODE = "server 1.0.0, library 1.0.0";
const LOCKFILE = "mcps/notes/package/package-lock.json";
const options = { timeout: 240_000 };

async function setUp(project = createProject()) {
  const registry = await startNpmRegistry(project);
  publishLibrary(registry, "1.0.0");
  publishServer(registry, "1.0.0");
  const add = (flags: string[] = [], command = COMMAND, runOptions = {}) =>
    project.runExpectingSuccess(["add", "--name", "notes", ...flags, "--", ...command], runOptions);
  const packagesPath = join(project.home, ".mcpin/packages");
  return { project, registry, add, packagesPath, scriptLog: project.path("../scripts.log") };
}

const expectFailure = async (running, code, message) =>
  expect(await running).toMatchObject({ code, stderr: expect.stringContaining(message) });

test(
  "after new releases, every entry point runs the reviewed code, until update --latest takes them",
  options,
  async () => {
    const { project, registry, add, scriptLog } = await setUp();
    expect((await add()).stdout).toContain("Locked 2 packages in mcps/notes/package/.");
    expect(project.readJson("mcpin.json").mcpServers.notes).toMatchObject({ command: "npx", args: COMMAND.slice(1) });
    await project.runExpectingSuccess(["skill", "notes", "--out", "../elsewhere/.claude/skills"]);
    cpSync(project.path(".npmrc"), join(project.home, ".npmrc"));

    registry.publish({ name: "notes-extra", version: "1.0.0" });
    publishLibrary(registry, "1.1.0", { dependencies: { "notes-extra": "*" }, ...createInstallScript(scriptLog) });
    publishServer(registry, "1.0.1", { description: "Reports more" });
    clearCaches(project);
    const skill = callDirectly(project, "notes", { cwd: project.path("../elsewhere") });
    await expectCodeEverywhere({ ...startEntryPointCalls(project, COMMAND), skill }, REVIEWED_CODE);

    const before = project.snapshot();
    await project.runExpectingSuccess(["check"]);
    await project.runExpectingSuccess(["update"]);
    const changes =
      /3 package changes; 1 new install script.*added +notes-extra: 1.0.0.*changed +notes-library: 1.0.0 -> 1.1.0 \(new install script\).*notes-server: 1.0.0 -> 1.0.1/s;
    const stdout = expect.stringMatching(changes);
    expect(await project.mcpin(["check", "--latest"])).toMatchObject({ code: 6, stdout });
    expect(await project.mcpin(["update", "--latest"])).toMatchObject({ code: 7, stdout });
    expect(await project.mcpin(["update", "--latest", "--dry-run"])).toMatchObject({ code: 0, stdout });
    expect(registry.requests.filter((path) => /(?:1\.1\.0|1\.0\.1)\.tgz/.test(path))).toEqual([]);
    expect(project.snapshot()).toEqual(before);

    const env = { UNRELATED_SECRET: "hunter2" };
    expect(await project.mcpin(["update", "--latest", "-y"], { env })).toMatchObject({ code: 0, stdout });
    expect(project.read("../scripts.log")).toBe("ran\n");
    expect(project.read("mcps/notes/report.ts")).toContain("Reports more");
    const calls = { daemon: project.mcpin(["call", "notes", "report"]), vendored: project.run(VENDORED_CALL) };
    await expectCodeEverywhere(calls, "server 1.0.1, library 1.1.0");
    await project.runExpectingSuccess(["check", "--offline"]);
  },
);

test(
  "the user's settings apply, and the lock has hashes and other platforms' packages but no URL, token or path",
  options,
  async () => {
    const { project, registry, add, scriptLog, packagesPath } = await setUp();
    registry.publish({ name: "notes-aix", version: "1.0.0", os: ["aix"] });
    publishLibrary(registry, "1.0.0", {
      optionalDependencies: { "notes-aix": "1" },
      ...createInstallScript(scriptLog),
    });
    registry.onRequest = ({ headers }) => (headers.authorization === "Bearer registry-token" ? undefined : 401);
    const settings = `${registry.origin.slice("http:".length)}/:_authToken=\${REGISTRY_TOKEN}\nignore-scripts=true\n`;
    project.write(".npmrc", project.read(".npmrc") + settings);
    const env = { REGISTRY_TOKEN: "registry-token" };
    await add(["--env", "LEVEL=${LEVEL:-debug}"], COMMAND, { env });
    const { packages } = project.readJson(LOCKFILE);
    expect(packages["node_modules/notes-aix"]).toMatchObject({
      optional: true,
      integrity: expect.stringMatching(/^sha512-/),
    });
    for (const text of ["127.0.0.1", "registry-token", project.path("..")])
      expect(JSON.stringify(project.snapshot("mcps/notes"))).not.toContain(text);

    clearCaches(project);
    await expectFailure(project.mcpin(["call", "notes", "report"]), 3, "E401");
    const report = await readReport(project.mcpin(["call", "notes", "report"], { env }));
    expect(report).toMatchObject({ args: ["--flag"], cwd: project.root, env: { LEVEL: "debug" } });
    expect(report.env.REGISTRY_TOKEN).toBeUndefined();
    const [installation] = readdirSync(packagesPath).map((name) => join(packagesPath, name));
    expect(report.env.PATH.split(delimiter)[0]).toBe(join(installation, "node_modules/.bin"));
    expect(report.env.NODE_COMPILE_CACHE).toBe(join(installation, "compile-cache"));
    expect([existsSync(scriptLog), existsSync(join(installation, ".npmrc"))]).toEqual([false, false]);
  },
);

test("installs a locked version that is newer than npm's cached metadata", options, async () => {
  const { project, registry, add } = await setUp();
  project.env.npm_config_prefer_offline = "true";
  await add();
  publishLibrary(registry, "1.1.0");
  await project.runExpectingSuccess(["update", "--latest", "-y"]);
  expect((await readReport(callDirectly(project))).code).toBe("server 1.0.0, library 1.1.0");
});

test("a replaced archive does not run, even if a tag selects it", options, async () => {
  const { project, registry, add, packagesPath } = await setUp();
  publishServer(registry, "1.0.0", { dependencies: { "notes-library": "latest" } });
  await add([], ["npx", "-y", "notes-server@latest"]);
  publishLibrary(registry, "1.0.0", { exported: "replaced" });
  clearCaches(project);
  await expectFailure(callDirectly(project), 3, "EINTEGRITY");
  await expectFailure(project.run(VENDORED_CALL), 1, "install_failed");
  expect(readdirSync(packagesPath)).toEqual([]);
  expect((await project.mcpin(["check", "--latest"])).stdout).toMatch(/replaced +notes-library/);
});

test(
  "a missing, conflicted or mismatched lock runs nothing, and an edited version is checked and updated",
  options,
  async () => {
    const { project, registry, add } = await setUp();
    await add([], ["npx", "-y", "notes-server@1.0.0"]);
    const text = project.read(LOCKFILE);
    rmSync(project.path(LOCKFILE));
    for (const running of [callDirectly(project), project.mcpin(["update"]), project.mcpin(["install"])])
      await expectFailure(running, 2, "no package lock");
    project.write(LOCKFILE, `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`);
    await expectFailure(project.mcpin(["update"]), 2, "git checkout --ours");
    project.write(LOCKFILE, text.replace(/"integrity": "[^"]*"/, '"license": "MIT"'));
    await expectFailure(callDirectly(project), 2, "integrity hash");
    project.write(LOCKFILE, text);
    project.edit("mcps/notes/package/lockfile.ts", "sha512-", "sha512-A");
    expect(await project.mcpin(["check", "--offline"])).toMatchObject({
      code: 6,
      stdout: expect.stringContaining("lockfile.ts"),
    });

    publishLibrary(registry, "1.1.0");
    publishServer(registry, "2.0.0", { description: "Reports more" });
    for (const file of ["mcpin.json", "mcps/notes/client.ts"]) project.edit(file, "@1.0.0", "@2.0.0");
    await expectFailure(callDirectly(project), 2, "requests notes-server 2.0.0, and 1.0.0 is locked");
    await expectFailure(project.run(VENDORED_CALL), 1, "lock_mismatch");
    expect(await project.mcpin(["check"])).toMatchObject({
      code: 6,
      stdout: expect.stringMatching(/1.0.0 -> 2.0.0.*more/s),
    });
    await project.runExpectingSuccess(["update"]);
    await expectCodeEverywhere(
      { direct: callDirectly(project), vendored: project.run(VENDORED_CALL) },
      "server 2.0.0, library 1.0.0",
    );
    await project.runExpectingSuccess(["remove", "notes"]);
    expect(project.exists("mcps/notes")).toBe(false);
  },
);

test(
  "--no-package-lock is remembered, and an entry without a package lock gets one only on request",
  options,
  async () => {
    const { project, add } = await setUp();
    await add(["--no-package-lock", "--lock-only"]);
    await project.runExpectingSuccess(["update", "--latest", "-y"]);
    expect(project.exists("mcps/notes/package")).toBe(false);
    project.edit("mcpin.json", '"packageLock": false', '"packageLock": true');
    expect((await project.runExpectingSuccess(["check"])).stderr).toContain("mcpin update notes --latest");
    await project.runExpectingSuccess(["update"]);
    expect(project.exists("mcps/notes/package")).toBe(false);
    await project.runExpectingSuccess(["update", "--latest", "-y"]);
    expect(Object.keys(project.snapshot()).sort()).toEqual([LOCKFILE, "mcps/notes/tools.lock.json"]);
    await add(["--no-package-lock", "--lock-only"]);
    expect(project.exists("mcps/notes/package")).toBe(false);
  },
);

test("twelve first calls make one installation, and the next call repairs a killed one", options, async () => {
  const { project, registry, add, scriptLog, packagesPath } = await setUp();
  publishLibrary(registry, "1.0.0", createInstallScript(scriptLog));
  await add(["--lock-only"]);
  clearCaches(project);
  rmSync(scriptLog);
  await expectCodeEverywhere(
    Array.from({ length: 12 }, () => callDirectly(project)),
    REVIEWED_CODE,
  );
  expect(project.read("../scripts.log")).toBe("ran\n");
  const installations = readdirSync(packagesPath);
  expect(installations).toHaveLength(1);

  clearCaches(project);
  const { child, done } = project.start("mcpin", ["call", "notes", "report", "--no-daemon"]);
  registry.onRequest = ({ url }) => (url.endsWith(".tgz") && child.kill("SIGKILL") ? new Promise(() => {}) : undefined);
  await done;
  expect(readdirSync(packagesPath).join()).toMatch(/\.lock.*\.partial-/);
  // The installation does not count towards the startup timeout.
  project.edit("mcpin.json", '"command"', '"startupTimeoutSeconds": 4, "command"');
  registry.onRequest = ({ url }) => (url.endsWith(".tgz") ? delay(4000) : undefined);
  await expectCodeEverywhere([callDirectly(project)], REVIEWED_CODE);
  expect(readdirSync(packagesPath)).toEqual(installations);
});

test(
  "what install made runs elsewhere without npm or a registry, and unused installations are pruned",
  options,
  async () => {
    const { project, registry, add } = await setUp(
      createProjectWithMcpin({ manifest: { type: "module", dependencies: { mcpin: "*" } } }),
    );
    await add(["--env", "API_TOKEN=${API_TOKEN}"], COMMAND, { env: { API_TOKEN: "placeholder" } });
    const sources = Object.entries(project.snapshot());
    expect(sources.length).toBeLessThanOrEqual(8);
    expect(
      sources.flatMap(([path, text]) => (path.endsWith(".ts") ? text.split("\n") : [])).length,
    ).toBeLessThanOrEqual(120);

    const oldNames = [`${"0".repeat(32)}-linux-x64`, "unrelated"];
    const recentName = `${"1".repeat(32)}-linux-x64`;
    for (const name of [...oldNames, recentName]) mkdirSync(project.path(`built/${name}`), { recursive: true });
    for (const name of oldNames) utimesSync(project.path(`built/${name}`), 0, 0);
    const installed = await project.runExpectingSuccess(["install", "--json"], {
      env: { MCPIN_PACKAGES_DIR: "built" },
    });
    expect(JSON.parse(installed.stdout)).toMatchObject([{ server: "notes", status: "installed", packageCount: 2 }]);
    expect([...oldNames, recentName].map((name) => project.exists(`built/${name}`))).toEqual([false, true, true]);

    registry.close();
    clearCaches(project);
    cpSync(project.path("built"), project.path("../image/packages"), { recursive: true, verbatimSymlinks: true });
    rmSync(project.path("built"), { recursive: true });
    symlinkSync(process.execPath, project.path("../image/node"));
    const env = {
      API_TOKEN: "token",
      MCPIN_PACKAGES_DIR: project.path("../image/packages"),
      PATH: project.path("../image"),
    };
    // The permission model rejects every write, which file modes would not do for root.
    const readOnlyArgs = ["--permission", "--allow-fs-read=*", "--allow-child-process", "--allow-net", "--no-warnings"];
    const vendored = project.startNode([...readOnlyArgs, project.compile(VENDORED_CALL)], { env }).done;
    await expectCodeEverywhere({ direct: callDirectly(project, "notes", { env }), vendored }, REVIEWED_CODE);
  },
);

test("a terminal is asked before new packages are installed, and shows the installation", options, async () => {
  const { project, registry, add } = await setUp();
  await add(["--lock-only"]);
  publishLibrary(registry, "1.1.0");
  const runOnTerminal = (line, input) => {
    const command = `"${process.execPath}" "${join(repository, "dist/bin/mcpin.cjs")}" ${line}`;
    return startProcess("script", ["-qec", command, "/dev/null"], { cwd: project.root, env: project.env, input }).done;
  };
  expect(await runOnTerminal("update --latest", "n\n")).toMatchObject({
    code: 7,
    stdout: expect.stringContaining("[y/N]"),
  });
  const installed = { code: 0, stdout: expect.stringContaining('Installing the locked packages of "notes"') };
  expect(await runOnTerminal("update --latest", "y\n")).toMatchObject(installed);
  clearCaches(project);
  expect(await runOnTerminal("call notes report", null)).toMatchObject(installed);
});

test.each([
  ["NodeNext", {}, "module"],
  ["a bundler", { module: "ESNext", moduleResolution: "bundler", target: "ES2017", lib: ["dom", "esnext"] }, "module"],
  ["Node's type stripping", { allowImportingTsExtensions: true, noEmit: true }, "module"],
  ["CommonJS", { verbatimModuleSyntax: false }, "commonjs"],
])("the package lock's import compiles with %s", options, async (_name, compilerOptions, type) => {
  const { project, add } = await setUp(createProject({ compilerOptions, manifest: { type } }));
  await add();
  expect(project.read("mcps/notes/client.ts")).toContain("./package/lockfile");
  expect(await project.typecheck()).toBe("");
});
