/// <reference types="node" />
import { clearInterval, setInterval } from "node:timers";
import { setTimeout as delay } from "node:timers/promises";
import { hasLockOwnerExited, writeLockOwner } from "./lock-owner.ts";
import { fs } from "./untraced-modules.ts";

const REFRESH_INTERVAL_MS = 1000;
const POLL_INTERVAL_MS = 20;
// Longer than the slowest request that a holder makes.
const ACQUIRE_TIMEOUT_MS = 90_000;

const heldLocks = new Set<string>();

/**
 * Acquires an inter-process lock on `path`, and returns the function that releases it. The lock of a killed process
 * expires immediately on its own host, and after `staleMs` elsewhere.
 * It waits until `signal` is aborted or, without one, for 90 s.
 * Lock libraries install signal handlers, which break the shutdown of a host application.
 */
export async function acquireFileLock(path: string, staleMs = 15_000, signal?: AbortSignal): Promise<() => void> {
  const lockPath = `${path}.lock`;
  for (const deadline = Date.now() + ACQUIRE_TIMEOUT_MS; !tryCreateLock(lockPath); await delay(POLL_INTERVAL_MS)) {
    if (isLockStale(lockPath, staleMs)) removeStaleLock(lockPath, staleMs);
    signal?.throwIfAborted();
    if (!signal && Date.now() > deadline)
      throw new Error(`another process has held ${lockPath} for ${ACQUIRE_TIMEOUT_MS / 1000} s`);
  }
  writeLockOwner(lockPath);
  if (heldLocks.size === 0) process.on("exit", removeHeldLocks);
  heldLocks.add(lockPath);
  const timer = setInterval(refreshLock, REFRESH_INTERVAL_MS, lockPath).unref();
  return () => {
    clearInterval(timer);
    heldLocks.delete(lockPath);
    if (heldLocks.size === 0) process.off("exit", removeHeldLocks);
    removeLock(lockPath);
  };
}

function removeHeldLocks(): void {
  for (const lockPath of heldLocks) removeLock(lockPath);
}

// Without a second lock, a slower process would remove the new lock of a faster one.
function removeStaleLock(lockPath: string, staleMs: number): void {
  const takeoverPath = `${lockPath}.takeover`;
  if (isLockStale(takeoverPath, staleMs)) removeLock(takeoverPath);
  if (!tryCreateLock(takeoverPath)) return;
  if (isLockStale(lockPath, staleMs)) removeLock(lockPath);
  removeLock(takeoverPath);
}

function tryCreateLock(lockPath: string): boolean {
  try {
    fs.mkdirSync(lockPath);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function isLockStale(lockPath: string, staleMs: number): boolean {
  const stats = fs.statSync(lockPath, { throwIfNoEntry: false });
  return stats !== undefined && (Date.now() - stats.mtimeMs > staleMs || hasLockOwnerExited(lockPath));
}

function refreshLock(lockPath: string): void {
  try {
    fs.utimesSync(lockPath, new Date(), new Date());
  } catch {
    // The lock has expired. The operation that it protected must still complete.
  }
}

function removeLock(lockPath: string): void {
  fs.rmSync(lockPath, { recursive: true, force: true });
}
