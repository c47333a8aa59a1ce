import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { getOfficialServerCommand } from "../../support/servers.ts";
import { createShellProject } from "../../support/shell-project.ts";

test("resources and prompts list, read and get those of server-everything", async () => {
  const { project, server, declare } = createShellProject();
  const [command, ...args] = getOfficialServerCommand("everything");
  declare({ all: { command, args }, s: server.entry });
  const getStdout = async (...argv) => (await project.runExpectingSuccess(argv)).stdout;

  expect(await getStdout("resources", "all")).toMatch(
    /^demo:\/\/resource\/static\/.*^demo:\/\/resource\/dynamic\/text\/\{resourceId\}/ms,
  );
  const [{ uri }] = JSON.parse(await getStdout("resources", "all", "--json")).resources;
  expect(await getStdout("resources", "all", uri)).toBe(
    JSON.parse(await getStdout("resources", "all", uri, "--json")).contents[0].text,
  );
  const savedPath = /\] (.*)\n$/.exec(await getStdout("resources", "all", "demo://resource/dynamic/blob/1"))[1];
  expect(readFileSync(savedPath, "utf8")).toContain("Resource 1");
  expect((await project.mcpin(["resources", "all", "demo://absent"])).code).toBe(1);

  expect(await getStdout("prompts", "all")).toContain("args-prompt(city, state?)");
  expect(await getStdout("prompts", "all", "args-prompt", "city=007")).toMatch(/^\[user\]\n.*007.*\n$/);
  for (const [argv, message] of [
    [["args-prompt"], 'requires the argument "city"'],
    [["args-prompt", "town=x"], 'no argument "town"'],
    [["arg-prompt"], "args-prompt"],
  ]) {
    expect(await project.mcpin(["prompts", "all", ...argv])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(await project.mcpin(["resources", "s"])).toEqual({
    code: 0,
    stdout: "",
    stderr: "The server has no resources.\n",
  });
  expect(await getStdout("prompts", "s", "--json")).toBe("[]\n");
});
