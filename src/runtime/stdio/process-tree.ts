/// <reference types="node" />
import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { settlesWithin } from "../core/abort.ts";
import { listProcessGroups, type SignalGroup } from "./process-groups.ts";
import { loadChildProcess } from "./untraced-modules.ts";

const ROOT_GRACE_MS = 1000;
const DESCENDANT_GRACE_MS = 200;
const POLL_INTERVAL_MS = 10;

// `read` returns when the parent's end of the pipe closes, however the parent terminates. Descriptor 3 keeps the
// server's stdin open until its descendants are listed, which requires their parents to be running.
const WATCHDOG_SCRIPT = `list_groups() { echo "-$1"; for child in $(cat /proc/$1/task/*/children); do list_groups $child; done; }
read _; groups=$(list_groups $1); exec 3>&-; kill -TERM $groups; sleep 0.3; kill -KILL $groups`;

const guardedProcesses = new Map<ChildProcess, () => Promise<void>>();

/**
 * Terminates the process tree of `child` with this process: through `stop` when the event loop drains, and through a
 * watchdog after `process.exit`, a crash or a signal. Returns the function that releases the guard.
 */
export function guardProcessTree(child: ChildProcess, stop: () => Promise<void>): () => void {
  if (guardedProcesses.size === 0) process.on("beforeExit", stopGuardedProcesses).on("exit", signalGuardedProcesses);
  guardedProcesses.set(child, stop);
  const watchdog = process.platform === "win32" ? undefined : spawnWatchdog(child);
  return () => {
    watchdog?.kill("SIGKILL");
    guardedProcesses.delete(child);
    if (guardedProcesses.size > 0) return;
    process.off("beforeExit", stopGuardedProcesses).off("exit", signalGuardedProcesses);
  };
}

/** Sends SIGTERM to `groups`, then SIGKILL to those that still have members after the grace periods. */
export async function terminateProcessGroups(groups: readonly SignalGroup[], rootExited: Promise<void>): Promise<void> {
  let remainingGroups = groups.filter((signalGroup) => signalGroup("SIGTERM"));
  if (remainingGroups.length === 0) return;
  await settlesWithin(rootExited, ROOT_GRACE_MS);
  for (let elapsedMs = 0; elapsedMs < DESCENDANT_GRACE_MS; elapsedMs += POLL_INTERVAL_MS) {
    remainingGroups = remainingGroups.filter((signalGroup) => signalGroup(0));
    if (remainingGroups.length === 0) return;
    await delay(POLL_INTERVAL_MS);
  }
  for (const signalGroup of remainingGroups) signalGroup("SIGKILL");
}

function spawnWatchdog({ pid, stdin }: ChildProcess): ChildProcess {
  // Next.js declares `NODE_ENV` as a required key of `ProcessEnv`.
  const env: Record<string, string> = { PATH: `${process.env["PATH"]}:/usr/bin:/bin` };
  const watchdog = loadChildProcess().spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT, "mcpin-watchdog", String(pid)], {
    cwd: "/",
    env: env as NodeJS.ProcessEnv,
    detached: true,
    stdio: ["pipe", "ignore", "ignore", stdin],
  });
  // A container image without a shell has no watchdog. Its servers still see stdin close.
  watchdog.on("error", () => {}).unref();
  (watchdog.stdin as Partial<Socket> | null)?.unref?.();
  return watchdog;
}

function stopGuardedProcesses(): void {
  for (const stop of guardedProcesses.values()) void stop();
}

function signalGuardedProcesses(): void {
  for (const signalGroup of [...guardedProcesses.keys()].flatMap(listProcessGroups)) signalGroup("SIGTERM");
}
