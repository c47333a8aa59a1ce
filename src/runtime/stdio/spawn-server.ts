/// <reference types="node" />
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from "node:stream";
// biome-ignore lint/suspicious/noTsIgnore: the error depends on the installed version
// @ts-ignore cross-spawn 7 has no type declarations.
import { spawn } from "cross-spawn";
import { getBaseEnvironment } from "./base-environment.ts";
import type { StdioOptions } from "./options.ts";
import { fs } from "./untraced-modules.ts";

/** Spawns a server in `cwd`, with the base environment and `options.env`. */
export function spawnServer(options: StdioOptions, cwd: string): ChildProcessWithoutNullStreams {
  const env: Record<string, string> = { ...getBaseEnvironment(options.parentEnv ?? process.env), ...options.env };
  // `spawn` has no option for either setting. It is synchronous, so no other code sees the temporary values.
  const previousUmask = options.umask === undefined ? undefined : process.umask(options.umask);
  const previousHighWaterMark = getDefaultHighWaterMark(false);
  // A paused pipe continues to read until its buffer reaches the high-water mark, which would defeat throttling.
  setDefaultHighWaterMark(false, 1);
  try {
    const child = spawn(options.command, [...(options.args ?? [])], {
      cwd,
      // Next.js declares `NODE_ENV` as a required key of `ProcessEnv`.
      env: env as NodeJS.ProcessEnv,
      // A separate process group lets one signal reach the grandchildren. Windows has no process groups.
      detached: process.platform !== "win32",
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    // Node batches queued writes and fails them together, which would report a delivered message as not sent.
    Object.assign(child.stdin, { _writev: undefined });
    return child;
  } finally {
    setDefaultHighWaterMark(false, previousHighWaterMark);
    if (previousUmask !== undefined) process.umask(previousUmask);
  }
}

/** Describes why `command` could not be spawned in `cwd`. */
export function describeSpawnError(error: NodeJS.ErrnoException, command: string, cwd: string): string {
  if (error.code !== "ENOENT") return error.message;
  if (!fs.existsSync(cwd)) return `its working directory ${cwd} was not found`;
  const hint = / -|^[\w.-]+ /.test(command) ? '. Put its arguments in "args"' : "";
  return `the command "${command}" was not found${hint}`;
}
