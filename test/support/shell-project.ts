import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { isAlive } from "./processes.ts";
import { createProject, repository } from "./project.ts";
import { createScriptedServer } from "./servers.ts";

/** A project whose mcpin.json declares the scripted server as `s`. */
export function createShellProject(script = {}, entry = {}) {
  const project = createProject();
  const server = createScriptedServer(project, script);
  const declare = (servers) => project.write("mcpin.json", { mcpServers: servers });
  declare({ s: { ...server.entry, ...entry } });
  return {
    project,
    server,
    declare,
    /** Runs `mcpin call s ...`. */
    call: (args, options = {}) => project.mcpin(["call", "s", ...args], options),
    /** The stdout of a call that must succeed. */
    output: async (args, options = {}) => (await project.runExpectingSuccess(["call", "s", ...args], options)).stdout,
    status: async () => JSON.parse((await project.runExpectingSuccess(["status", "--json"])).stdout),
  };
}

/** Starts a project's daemon with Node options, which the CLI client does not forward. Resolves when it listens. */
export async function startDaemon(project, nodeOptions, env = {}) {
  const cwd = join(project.env.MCPIN_HOME, "daemon");
  mkdirSync(cwd, { recursive: true, mode: 0o700 });
  const args = [...nodeOptions, join(repository, "dist/bin/daemon.cjs"), cwd];
  const { child, done } = project.startNode(args, { cwd, env, stdio: Array(4).fill("pipe") });
  expect(await text(child.stdio[3] as any)).toBe("");
  return { pid: child.pid, directory: cwd, done };
}

export const waitUntil = (condition) => expect.poll(condition, { timeout: 30_000, interval: 20 }).toBeTruthy();
export const waitUntilExited = (...pids) => waitUntil(() => !pids.some(isAlive));

/** Lists a project's daemon directory. */
export const listDaemonFiles = (project) => readdirSync(join(project.env.MCPIN_HOME, "daemon"));
