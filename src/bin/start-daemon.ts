import { closeSync, writeSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { claimAddress } from "../daemon/claim-address.ts";
import { runDaemon } from "../daemon/daemon.ts";
import { getDaemonAddress, REPORT_DESCRIPTOR } from "../ipc/address.ts";
import { describeError } from "../runtime/errors.ts";
import { limitHeapGrowth } from "../system/heap-growth.ts";
import { readBuildInfo } from "../system/package-files.ts";

const HEAP_FLAGS_DELAY_MS = 1000;

/** Runs this process as the daemon of the socket directory `directory`, unless another daemon listens there. */
export async function startDaemon(directory: string, saveCodeCache: () => void): Promise<void> {
  const home = dirname(directory);
  const { buildId } = readBuildInfo();
  const address = getDaemonAddress(home, buildId);
  const listener = createServer();
  void runDaemon(listener, { home, buildId, address, onStop: saveCodeCache }).then(() => process.exit());

  const isListening = await claimAddress(listener, address).catch((error: unknown) => {
    writeSync(REPORT_DESCRIPTOR, describeError(error));
    return false;
  });
  closeSync(REPORT_DESCRIPTOR);
  if (!isListening) process.exit();

  // Set on the command line or before the first command, the flags would invalidate the built-in modules' code cache.
  // A cache that is saved after they are set would be rejected by the next daemon.
  setTimeout(() => {
    saveCodeCache();
    limitHeapGrowth();
  }, HEAP_FLAGS_DELAY_MS).unref();
}
