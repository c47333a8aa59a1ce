import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { registerCleanup } from "./harness.mjs";

const getProgramPath = (name) => join(import.meta.dirname, "programs", name);

/**
 * Starts the baseline for any daemon. Returns a function that makes `callCount` calls through it from a new process.
 */
export async function startRelay(workspace, server) {
  const socket = join(workspace.root, "relay.sock");
  const relay = spawn(process.execPath, [getProgramPath("bare-relay.mjs"), socket, JSON.stringify(server)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  registerCleanup(() => relay.kill());
  await once(relay.stdout, "data");
  return (callCount) => workspace.runNode([getProgramPath("bare-socket-client.cjs"), socket, String(callCount)]);
}
