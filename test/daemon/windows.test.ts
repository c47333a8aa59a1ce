// Runs the Windows branches on Linux: `process.platform` is overridden, and scripts mock cmd.exe and taskkill.
// `node:path` remains the POSIX variant, and the pipe's name becomes a socket in the working directory.
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";
import { createShellProject, startDaemon, waitUntilExited } from "../support/shell-project.ts";

test.runIf(process.platform === "linux")(
  "on Windows, a batch file runs through cmd.exe, the pipe is authenticated, and only a running server is passed to taskkill",
  async () => {
    const { project, server, declare } = createShellProject();
    const writeExecutable = (name, script) => chmodSync(project.write(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
    const createRecordCommand = (name) => `printf '%s\\n' "$@" >> '${project.path(name)}'`;
    // No installed program has this name, so a failed lookup in `bin` cannot run a real package runner.
    project.write("bin/mock-runner.cmd", "@echo off\r\n");
    writeExecutable(
      "cmd.exe",
      `${createRecordCommand("cmd.log")}; exec ${server.command.map((word) => `'${word}'`).join(" ")}`,
    );
    writeExecutable("taskkill", `${createRecordCommand("taskkill.log")}; kill -9 "$2"`);
    const windowsOptions = [
      "--require",
      project.write("win32.cjs", 'Object.defineProperty(process, "platform", { value: "win32" })'),
    ];
    const systemEnv = { PATH: project.path("bin"), PATHEXT: ".exe:.cmd", comspec: project.path("bin/cmd.exe") };
    const daemon = await startDaemon(project, windowsOptions, systemEnv);
    expect(readdirSync(daemon.directory).sort()).toEqual([
      expect.stringMatching(/\.key$/),
      expect.stringMatching(/^\\\\\.\\pipe\\mcpin-/),
    ]);

    declare({
      crashing: { command: "mock-runner", args: ["crashing"] },
      s: { command: "mock-runner", args: ["files", "C:\\My Notes\\new", "a&b"], env: { WHO: "${tenant}" } },
    });
    const runMcpin = (...args) =>
      project.startNode(
        [...windowsOptions, join(repository, "dist/bin/mcpin.cjs"), "-c", project.path("mcpin.json"), ...args],
        {
          cwd: daemon.directory,
          env: { PATH: undefined, Path: systemEnv.PATH, TENANT: "acme", SystemDrive: "C:" },
        },
      ).done;
    const { stdout, stderr } = await runMcpin("call", "s", "whoami");
    expect(stderr).toBe("");
    const { pid, env } = JSON.parse(stdout);
    expect(env).toMatchObject({ WHO: "acme", Path: systemEnv.PATH, SystemDrive: "C:" });
    expect(project.read("cmd.log")).toMatch(/^\/c\n.*bin\/mock-runner\.cmd.* "C:\\My Notes\\new" "a&b"/m);
    expect(JSON.parse((await runMcpin("status", "--json")).stdout)).toMatchObject({
      pid: daemon.pid,
      servers: [{ pid }],
    });

    expect((await runMcpin("call", "crashing", "crash")).code).toBe(5);
    expect((await runMcpin("stop")).code).toBe(0);
    await waitUntilExited(pid, daemon.pid);
    expect(project.read("taskkill.log")).toBe(`/pid\n${pid}\n/t\n/f\n`);
  },
);

test("a Windows path keeps its backslashes in every kind of config", async () => {
  const { project, server } = createShellProject();
  const path = String.raw`C:\new\table\u0041 b`;
  const { command, args } = server.entry;
  const [quotedCommand, quotedArguments] = [JSON.stringify(command), args.map((arg) => JSON.stringify(arg)).join(", ")];
  project.write("win/.env", `PLAIN=${path}\r\nQUOTED='${path}'\r\n`);
  const files = {
    "a.json": JSON.stringify({ s: { command, args: [...args, path, "${PLAIN}", "${QUOTED}"] } }),
    "a.toml": `[mcp_servers.s]\r\ncommand = ${quotedCommand}\r\nargs = [${quotedArguments}, '${path}']\r\n`,
    "SKILL.md": `\ufeff---\r\nmcp-servers:\r\n  - name: s\r\n    command: ${quotedCommand}\r\n    args: [${quotedArguments}, '${path}']\r\n---\r\n`,
  };
  for (const [file, text] of Object.entries(files)) {
    const { stdout } = await project.runExpectingSuccess([
      "-c",
      project.write(`win/${file}`, text),
      "call",
      "s",
      "whoami",
    ]);
    expect(new Set(JSON.parse(stdout).argv.slice(3)), file).toEqual(new Set([path]));
  }
});

test.each([
  ["a.json", String.raw`{ "s": { "command": "C:\Program Files\nodejs\node.exe" } }`],
  ["a.toml", `[mcp_servers.s]\ncommand = "C:\\Program Files\\nodejs\\node.exe"`],
  ["SKILL.md", `---\nmcp-servers:\n  s:\n    command: "C:\\Users\\me\\server.exe"\n---\n`],
])("single backslashes between double quotes in %s are reported as the cause", async (file, text) => {
  const { project } = createShellProject();
  expect(await project.mcpin(["-c", project.write(file, text), "validate"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("backslash"),
  });
});
