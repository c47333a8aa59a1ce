import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { acceptForm, connectHttp, createServedProject, getText, postCall, startHttp } from "../serve/support.ts";
import { startProcess } from "../support/processes.ts";
import { repository } from "../support/project.ts";
import { waitUntil, waitUntilExited } from "../support/shell-project.ts";

const CALLS_PER_PHASE = 200;

/** Starts Debian's nginx with the configuration in docs/serve.md, on other loopback ports. Returns its URL. */
async function startNginx(project, replicaPorts) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const ports = [(probe.address() as AddressInfo).port, ...replicaPorts];
  await once(probe.close(), "close");
  const documented = /```nginx\n([^`]+)```/.exec(
    readFileSync(join(repository, "docs/serve.md"), "utf8"),
  )?.[1] as string;
  const temporaryPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const config = project.write(
    "nginx/nginx.conf",
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporaryPaths.join(" ")} ${documented.replace(/:808(\d)/g, (_, index) => `:${ports[index]}`)} }`,
  );
  const { child, done, output } = startProcess("/usr/sbin/nginx", [
    "-p",
    project.path("nginx"),
    "-c",
    config,
    "-e",
    "stderr",
  ]);
  onTestFinished(async () => void (await (child.kill() && done)));
  const url = `http://127.0.0.1:${ports[0]}/mcp`;
  await waitUntil(() => child.exitCode !== null || fetch(url).then(Boolean, () => false));
  expect(child.exitCode, output.stderr).toBeNull();
  return url;
}

test("three replicas behind nginx run no call twice while replicas and servers are killed", {
  timeout: 180_000,
}, async () => {
  const { project, events } = await createServedProject({ full: { era: "modern" } });
  const replicas = await Promise.all([startHttp(project), startHttp(project), startHttp(project)]);
  const ports = replicas.map(({ url }) => Number(new URL(url).port));
  const url = await startNginx(project, ports);

  let callCount = 0;
  let isRunning = true;
  const succeeded = { legacy: new Set<number>(), modern: new Set<number>() };
  const unsentIds = new Set<number>();
  async function runClient(era) {
    let client: any;
    while (isRunning) {
      const id = ++callCount;
      try {
        client ??= await connectHttp(url, { era });
        const result = await client.call("inspect", { id, delayMs: 20 }, { timeout: 10_000 });
        if (result.isError) {
          if (!result._meta["mcpin/error"].mayHaveRun) unsentIds.add(id);
          continue;
        }
        expect.soft(JSON.parse(getText(result)).params.arguments.id, "the response belongs to this call").toBe(id);
        succeeded[era].add(id);
      } catch {
        await client?.close();
        client = undefined;
      }
    }
  }
  async function waitForProgress() {
    const targets = Object.values(succeeded).map((ids) => [ids, ids.size + CALLS_PER_PHASE / 2] as const);
    await waitUntil(() => targets.every(([ids, size]) => ids.size >= size));
  }
  const clients = Array.from({ length: 8 }, (_, index) => runClient(index % 2 ? "legacy" : "modern"));
  try {
    // Each replica is lost once, so one of them holds the sessions.
    for (const [index, port] of ports.entries()) {
      await waitForProgress();
      process.kill(events("call").at(-1).pid, "SIGKILL");
      await waitForProgress();
      replicas[index].child.kill(index === 1 ? "SIGTERM" : "SIGKILL");
      await replicas[index].done;
      await waitForProgress();
      replicas[index] = await startHttp(project, port);
    }
  } finally {
    isRunning = false;
    await Promise.all(clients);
  }
  const executedIds = events("call").map((event) => event.arguments.id);
  const executed = new Set(executedIds);
  expect(executed.size).toBe(executedIds.length);
  expect(executed.isSupersetOf(succeeded.legacy.union(succeeded.modern))).toBe(true);
  expect(executed.isDisjointFrom(unsentIds)).toBe(true);
  expect(succeeded.legacy.size + succeeded.modern.size, "some calls were interrupted").toBeLessThan(callCount);

  // The replica that asks is gone before the response arrives.
  const call = { name: "test_elicitation", arguments: { message: "Who?" } };
  const { requestState } = (await postCall(replicas[0].url, call)).result;
  replicas[0].child.kill("SIGKILL");
  await replicas[0].done;
  const { result } = await postCall(url, {
    ...call,
    requestState,
    inputResponses: { user: acceptForm({ username: "u-1" }) },
  });
  expect(getText(result)).toContain("u-1");

  for (const { child } of replicas) child.kill();
  expect((await Promise.all(replicas.slice(1).map(({ done }) => done))).map(({ code }) => code)).toEqual([0, 0]);
  await waitUntilExited(...events("start").map(({ pid }) => pid));
});
