import { execFileSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { expect, test } from "vitest";
import {
  callDirectly,
  clearCaches,
  expectCodeEverywhere,
  readReport,
  startEntryPointCalls,
} from "../packages/entry-points.ts";
import { startWheelIndex } from "../packages/wheel-index.ts";
import { createProject } from "../support/project.ts";

const COMMAND = ["uvx", "notes-server", "--flag"];
const SERVER_SOURCE = `import json, os, sys, notes_library
def main():
    report = {"code": "library " + notes_library.VERSION, "args": sys.argv[1:], "cwd": os.getcwd()}
    for line in sys.stdin:
        message = json.loads(line)
        if "id" not in message: continue
        version = message.get("params", {}).get("protocolVersion")
        result = {
            "initialize": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}},
            "tools/list": {"tools": [{"name": "report", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": json.dumps(report)}]},
        }.get(message["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
`;

const options = { timeout: 240_000 };

async function setUp() {
  const project = createProject();
  // A version manager's shim does not work in the project's home directory.
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  project.env.PATH = [process.env.UV_PATH ?? [], python]
    .flat()
    .map(dirname)
    .concat(project.env.PATH ?? [])
    .join(delimiter);
  const index = await startWheelIndex(project);
  index.publish("notes-library", "1.0", 'VERSION = "1.0"');
  index.publish("notes-windows", "1.0", "");
  const requires = ["notes-library>=1", 'notes-windows; sys_platform == "win32"'];
  index.publish("notes-server", "1.0", SERVER_SOURCE, { requires, hasScript: true });
  await project.runExpectingSuccess(["add", "--name", "notes", "--", ...COMMAND]);
  return { project, index };
}

test("a uvx server runs its reviewed wheels until update --latest, and never a replaced one", options, async () => {
  const { project, index } = await setUp();
  const lockfile = project.read("mcps/notes/package/requirements.txt");
  expect(lockfile).toMatch(/notes-windows==1.0 ; sys_platform == 'win32' \\\n +--hash=sha256:/);
  for (const text of ["127.0.0.1", "/tmp", project.path("..")]) expect(lockfile).not.toContain(text);

  index.publish("notes-library", "2.0", 'VERSION = "2.0"');
  clearCaches(project);
  await expectCodeEverywhere(startEntryPointCalls(project, COMMAND), "library 1.0");
  const stdout = expect.stringMatching(/1 package change.*changed +notes-library: 1.0 -> 2.0/s);
  expect(await project.mcpin(["check", "--latest"])).toMatchObject({ code: 6, stdout });
  expect(await project.mcpin(["update", "--latest", "-y"])).toMatchObject({ code: 0, stdout });
  expect(await readReport(callDirectly(project))).toEqual({ code: "library 2.0", args: ["--flag"], cwd: project.root });

  index.publish("notes-library", "2.0", 'VERSION = "replaced"');
  clearCaches(project);
  expect(await callDirectly(project)).toMatchObject({ code: 3, stderr: expect.stringContaining("Hash mismatch") });
});

test("installs a locked version that is newer than uv's cached metadata", options, async () => {
  const { project, index } = await setUp();
  index.publish("notes-library", "2.0", 'VERSION = "2.0"');
  // The lock is updated on another machine, which has its own cache and installations.
  const env = { UV_CACHE_DIR: project.path("../other-cache"), MCPIN_PACKAGES_DIR: project.path("../other-packages") };
  await project.runExpectingSuccess(["update", "--latest", "-y"], { env });
  expect((await readReport(callDirectly(project))).code).toBe("library 2.0");
});

test("resolves from uv's cache if UV_OFFLINE is set", options, async () => {
  const { project, index } = await setUp();
  index.close();
  await project.runExpectingSuccess(["check", "--latest"], { env: { UV_OFFLINE: "1" } });
});
