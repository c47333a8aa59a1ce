/// <reference types="node" />
import type { ChildProcess } from "node:child_process";
import { fs, loadChildProcess } from "./untraced-modules.ts";

/** Signals one process group, and returns whether it may still have members. It never signals a reused process id. */
export type SignalGroup = (signal: NodeJS.Signals | 0) => boolean;

const START_TIME_FIELD_INDEX = 19;

/** Lists the process groups that a server may span. Only Linux exposes the descendants that left the server's group. */
export function listProcessGroups(child: ChildProcess): SignalGroup[] {
  const { pid } = child;
  if (pid === undefined) return [];
  // The id belongs to the child until Node reports its exit.
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  if (process.platform === "win32") return [() => !hasExited() && killWindowsTree(pid)];
  // POSIX does not reuse an id while its group has members, so a new process with that id means that the group is gone.
  const signalRoot: SignalGroup = (signal) => !(hasExited() && sendSignal(pid, 0)) && sendSignal(-pid, signal);
  // A descendant can be found only while its parent is running.
  return hasExited() ? [signalRoot] : [signalRoot, ...listDescendantIds(pid).map(createDescendantSignaller)];
}

// A group has the id of the process that created it. The id of any other descendant matches no group.
function createDescendantSignaller(pid: number): SignalGroup {
  const startTime = readStartTime(pid);
  return (signal) => (readStartTime(pid) ?? startTime) === startTime && sendSignal(-pid, signal);
}

function listDescendantIds(pid: number): number[] {
  if (process.platform !== "linux") return [];
  try {
    const tasks = fs.readdirSync(`/proc/${pid}/task`);
    const childIds = tasks.map((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, "utf8")).join(" ");
    return (childIds.match(/\d+/g) ?? []).map(Number).flatMap((childId) => [childId, ...listDescendantIds(childId)]);
  } catch {
    return []; // The process has exited.
  }
}

function readStartTime(pid: number): string | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
    // The fields follow the command name, which may contain spaces and parentheses.
    return stat.slice(stat.lastIndexOf(")") + 2).split(" ")[START_TIME_FIELD_INDEX];
  } catch {
    return undefined; // The process has exited.
  }
}

// The call is synchronous, so Node keeps the process handle open and Windows cannot reuse the id meanwhile.
function killWindowsTree(pid: number): false {
  loadChildProcess().spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  return false;
}

function sendSignal(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    process.kill(target, signal);
    return true;
  } catch {
    return false;
  }
}
