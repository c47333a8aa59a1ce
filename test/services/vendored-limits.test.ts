import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { createScriptedServer, createToolDefinition } from "../support/servers.ts";
import { vendorScripted } from "../support/vendored.ts";

const IMPORT = 'import { mcpSTools as tools } from "./mcps/s/index";';

test("memory stays flat under 50 MB of stderr for each call", async () => {
  const { project } = await vendorScripted();
  const script = project.compile(`${IMPORT}
    const measureHeap = () => (gc(), process.memoryUsage().heapUsed);
    await tools.count.execute({});
    const before = measureHeap();
    for (let call = 0; call < 3; call++) await tools.noisy.execute({ bytes: 50_000_000 });
    console.log(measureHeap() - before);`);
  const { stdout, stderr } = await project.startNode(["--expose-gc", script]).done;
  expect(stderr).toBe("");
  expect(Number.parseInt(stdout, 10)).toBeLessThan(10_000_000);
});

test("a message above 256 MiB is rejected with the limit in the message, and the next call works", async () => {
  const { call, text } = await vendorScripted();
  await expect(call("large", { bytes: 257 * 1024 * 1024 })).rejects.toMatchObject({
    code: "outcome_unknown",
    message: expect.stringContaining("256 MiB"),
  });
  expect(await text("count")).toBe("1");
});

test("every page is read once, and an endless or oversized listing is rejected with the limit in the message", async () => {
  const project = createProject();
  const tools = Array.from({ length: 5 }, (_, index) => createToolDefinition(`t${index}`));
  const createMinimalTools = (length) => Array.from({ length }, (_, index) => ({ name: `t${index}`, inputSchema: {} }));
  const runAdd = (name, script) =>
    project.mcpin(["add", "--name", name, "--json", "--", ...createScriptedServer(project, script, name).command]);
  expect(JSON.parse((await runAdd("paged", { tools, pageSize: 2 })).stdout).tools).toHaveLength(5);
  expect(await runAdd("endless", { tools, pageSize: 1, repeatCursor: true })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("repeats a cursor"),
  });
  expect(await runAdd("huge", { tools: createMinimalTools(20_001) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("limit of 20,000 tools"),
  });
  expect(await runAdd("long", { tools: createMinimalTools(1001), pageSize: 1 })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("limit of 1,000 pages"),
  });
  expect(Object.keys(project.readJson("mcpin.json").mcpServers)).toEqual(["paged"]);
});
