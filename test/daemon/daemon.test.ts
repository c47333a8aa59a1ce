import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { getInstalledPath, repository } from "../support/project.ts";
import { createShellProject, listDaemonFiles, waitUntil, waitUntilExited } from "../support/shell-project.ts";

const isWindows = process.platform === "win32";
const listDaemonStarts = (project) =>
  readFileSync(join(project.env.MCPIN_HOME, "logs/daemon.log"), "utf8").match(/Daemon .* started/g);

describe("when the daemon is killed", () => {
  test("during a call, the exit code is 5; its servers exit, and 12 concurrent calls share one new daemon and one server", async () => {
    const { project, server, call, status } = createShellProject({ ignoreSigterm: true, grandchild: true });
    const pendingCall = call(["sleep", "ms=600000"]);
    await waitUntil(() => server.events("call").length === 1);
    server.rewrite({});
    process.kill((await status()).pid, "SIGKILL");
    expect(await pendingCall).toEqual({ code: 5, stdout: "", stderr: expect.stringContaining("may have run") });
    await waitUntilExited(server.events("start")[0].pid, server.events("grandchild")[0].pid);

    const results = await Promise.all(Array.from({ length: 12 }, () => call(["count"])));
    expect(results.map(({ stdout }) => Number(stdout)).sort((a, b) => a - b)).toEqual([
      1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
    ]);
    expect(results.map(({ stderr }) => stderr).join("")).toMatch(
      /^mcpin: .*state was lost, because the daemon exited.*\n$/,
    );
    expect([listDaemonStarts(project).length, server.events("start").length, server.events("call").length]).toEqual([
      2, 2, 13,
    ]);
  });

  test.each([false, true])("while the server starts, the exit code is 3 (pinned: %s)", async (isPinned) => {
    const { project, server, call, status } = createShellProject();
    if (isPinned) await project.runExpectingSuccess(["add", "s", "--tools", "count", "--lock-only", "-y"]);
    server.rewrite({ silent: true });
    const previousStartCount = server.events("start").length;
    const pendingCall = call(["count"]);
    await waitUntil(() => server.events("start").length > previousStartCount);
    process.kill((await status()).pid, "SIGKILL");
    expect(await pendingCall).toMatchObject({ code: 3, stderr: expect.stringContaining("before any call was sent") });
    await waitUntilExited(server.events("start")[previousStartCount].pid);
  });
});

test("12 concurrent first calls start one daemon and one server", async () => {
  const { project, server, output } = createShellProject();
  expect(new Set(await Promise.all(Array.from({ length: 12 }, () => output(["count"])))).size).toBe(12);
  expect([listDaemonStarts(project).length, server.events("start").length]).toEqual([1, 1]);
});

describe("the idle timeout", () => {
  test("never interrupts a call, and afterwards stops the server and the daemon", async () => {
    const { project, server, output, status } = createShellProject();
    project.env.MCPIN_IDLE_SECONDS = "0.05";
    const pendingCall = output(["sleep", "ms=600"]);
    await waitUntil(() => server.events("call").length === 1);
    await output(["count"]);
    expect(await pendingCall).toBe("slept");
    await waitUntilExited(server.events("start")[0].pid);
    // Windows keeps its pipe's key for the next daemon.
    await waitUntil(() => listDaemonFiles(project).every((file) => file.endsWith(".key")));
    expect((await status()).running).toBe(false);
  });

  test("of zero drops no client while the daemon shuts down", async () => {
    const { project, server, call } = createShellProject();
    project.env.MCPIN_IDLE_SECONDS = "0";
    const runSequentialCalls = async () => {
      for (let callCount = 0; callCount < 3; callCount++)
        expect(await call(["echo"])).toMatchObject({ code: 0, stderr: "" });
    };
    await Promise.all([runSequentialCalls(), runSequentialCalls()]);
    expect(server.events("call")).toHaveLength(6);
    expect(await call(["echo"], { env: { MCPIN_IDLE_SECONDS: "5m" } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("MCPIN_IDLE_SECONDS"),
    });
  });
});

test("nothing is written to the home once stop has returned", async () => {
  const { project, output, status } = createShellProject();
  await output(["count"]);
  const { pid } = await status();
  await project.runExpectingSuccess(["stop"]);
  const listHomeFiles = () => readdirSync(project.env.MCPIN_HOME, { recursive: true });
  const filesAfterStop = listHomeFiles();
  await waitUntilExited(pid);
  expect(listHomeFiles()).toEqual(filesAfterStop);
});

test("a home whose path is too long for a socket works, in a private directory", async () => {
  const { project, call } = createShellProject();
  project.env.MCPIN_HOME = join(project.home, "long-".repeat(30));
  project.write("value.txt", "here");
  await call(["count"]);
  expect(await call(["count", "file@=value.txt"])).toEqual({ code: 0, stdout: "2", stderr: "" });
  if (!isWindows) expect(statSync(join(project.env.MCPIN_HOME, "daemon")).mode & 0o777).toBe(0o700);
});

test.skipIf(process.platform !== "linux")(
  "the daemon retains no state of its first client, and exits when its home is removed",
  async () => {
    const { project, output, status } = createShellProject();
    await output(["echo", "token=first-secret"], { env: { API_TOKEN: "first-secret" } });
    const { pid, servers } = await status();
    expect(readFileSync(`/proc/${pid}/environ`, "utf8") + readFileSync(`/proc/${pid}/cmdline`, "utf8")).not.toContain(
      "first-secret",
    );
    expect(readlinkSync(`/proc/${pid}/cwd`)).toBe(join(project.env.MCPIN_HOME, "daemon"));
    expect([0, 1, 2].map((descriptor) => readlinkSync(`/proc/${pid}/fd/${descriptor}`))).toEqual(
      Array(3).fill("/dev/null"),
    );
    rmSync(project.env.MCPIN_HOME, { recursive: true });
    await waitUntilExited(pid, servers[0].pid);
  },
);

describe("without a daemon, the command runs directly", () => {
  const faultInjectors = {
    "its home cannot be created": (project) => {
      project.env.MCPIN_HOME = join(project.write("file", ""), "home");
    },
    "its directory is accessible to other users": (_project, directory) => chmodSync(directory, 0o777),
    ...(process.geteuid?.() === 0 && {
      "its directory belongs to another user": (_project, directory) => chownSync(directory, 54321, 54321),
    }),
    "it cannot listen": (_project, directory) => {
      const { buildId } = JSON.parse(readFileSync(join(repository, "dist/build.json"), "utf8"));
      mkdirSync(join(directory, `${buildId}.sock`));
    },
  };
  test.skipIf(isWindows).each(Object.keys(faultInjectors))("and prints a notice when %s", async (fault) => {
    const { project, server, call } = createShellProject();
    const directory = join(project.env.MCPIN_HOME, "daemon");
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    faultInjectors[fault](project, directory);
    expect(await call(["count"])).toEqual({
      code: 0,
      stdout: "1",
      stderr: expect.stringMatching(/^mcpin: The daemon cannot be used \(.+\)\. Running directly/),
    });
    await waitUntilExited(server.events("start")[0].pid);
    expect((await project.mcpin(["start"])).code).toBe(3);
    if (fault.includes("directory")) expect(await project.mcpin(["stop"])).toMatchObject({ code: 3, stdout: "" });
  });

  test("with MCPIN_NO_DAEMON, and for help, status, stop and logs", async () => {
    const { project, call } = createShellProject();
    expect(await call(["count"], { env: { MCPIN_NO_DAEMON: "1" } })).toEqual({ code: 0, stdout: "1", stderr: "" });
    for (const args of [["call", "--help"], ["status"], ["stop"], ["logs"]]) await project.runExpectingSuccess(args);
    expect(existsSync(join(project.env.MCPIN_HOME, "daemon"))).toBe(false);
  });
});

test("a warm call loads no file except its entry point", async () => {
  const { project, output } = createShellProject();
  await output(["count"]);
  const preloadPath = project.write(
    "loaded.cjs",
    'process.on("exit", () => console.error(JSON.stringify([Object.keys(require.cache), process.moduleLoadList])))',
  );
  const entry = join(repository, "dist/bin/mcpin.cjs");
  const { stdout, stderr } = await project.startNode(["--require", preloadPath, entry, "call", "s", "count"]).done;
  const [loadedFiles, builtIns] = JSON.parse(stderr);
  expect([stdout, loadedFiles]).toEqual(["2", [preloadPath, entry]]);
  if (!isWindows)
    expect(builtIns.filter((name) => /^NativeModule (?:crypto|child_process|os)$/.test(name))).toEqual([]);
});

test("the daemon of a build that was replaced exits with its servers", async () => {
  const { project, server } = createShellProject();
  const packageCopy = join(project.home, "mcpin");
  for (const relativePath of ["package.json", "dist/build.json", "dist/bin"])
    cpSync(join(repository, relativePath), join(packageCopy, relativePath), { recursive: true });
  symlinkSync(getInstalledPath(), join(packageCopy, "node_modules"), "junction");
  const { stdout } = await project.startNode([join(packageCopy, "dist/bin/mcpin.cjs"), "start", "s", "--json"]).done;
  writeFileSync(join(packageCopy, "dist/build.json"), JSON.stringify({ buildId: "next" }));
  await waitUntilExited(JSON.parse(stdout).pid, server.events("start")[0].pid);
});

test.skipIf(isWindows)("a daemon whose socket was removed exits without removing its successor's socket", async () => {
  const { project, output, status } = createShellProject();
  await output(["count"]);
  const { pid } = await status();
  const directory = join(project.env.MCPIN_HOME, "daemon");
  for (const file of listDaemonFiles(project)) rmSync(join(directory, file));
  expect(await output(["count"])).toBe("1");
  await waitUntilExited(pid);
  expect(await output(["count"])).toBe("2");
});
