// Drives the picker on a real terminal, which util-linux's `script` provides.
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { startProcess } from "../support/processes.ts";
import { createProject, repository } from "../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";

async function addOnTerminal(project, server, keys) {
  const line = [
    process.execPath,
    join(repository, "dist/bin/mcpin.cjs"),
    "add",
    "--name",
    "s",
    "--",
    ...server.command,
  ].join(" ");
  const terminal = startProcess("script", ["-qec", `stty cols 120 rows 40; ${line}`, "/dev/null"], {
    cwd: project.root,
    env: { ...project.env, TERM: "xterm" },
    input: null,
  });
  await vi.waitFor(() => expect(terminal.output.stdout).toMatch(/\d+ tokens/), 20_000);
  terminal.child.stdin.write(keys);
  return terminal.done;
}

test("the picker shows each tool's cost and hint, and pins what is picked", async () => {
  const project = createProject();
  const tools = [
    createToolDefinition("wipe", {}, { annotations: { destructiveHint: true } }),
    createToolDefinition("look\u001b]0;x\u0007", {}, { annotations: { readOnlyHint: true } }),
  ];
  const server = createScriptedServer(project, { tools });
  expect((await addOnTerminal(project, server, "\u0003")).code).toBe(130);
  expect(project.exists("mcps")).toBe(false);

  const { code, stdout } = await addOnTerminal(project, server, " \r");
  expect(code).toBe(0);
  expect(stdout).toMatch(/wipe +\d+ tokens +destructive.*look\\u001b.* \d+ tokens +read-only.*Pinned 1 of 2 tools/s);
  expect(project.readJson("mcps/s/tools.lock.json").declined).toEqual(["wipe"]);
});
