import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve as resolvePath } from "node:path";
import type { Readable } from "node:stream";
import { checkPrivateDirectory, REPORT_DESCRIPTOR, type SocketAddress } from "./address.ts";
import type { Channel } from "./channel.ts";
import { connectToDaemon } from "./connect.ts";

const MAX_LAUNCH_ATTEMPTS = 5;

/** Launches a daemon and connects to it, or to one that was launched concurrently. Throws if no daemon can run. */
export async function launchDaemon(address: SocketAddress, scriptPath: string): Promise<Channel> {
  mkdirSync(address.directory, { recursive: true, mode: 0o700 });
  checkPrivateDirectory(address.directory);
  for (let attempt = 0; attempt < MAX_LAUNCH_ATTEMPTS; attempt++) {
    const errorMessage = await spawnDaemon(address.directory, scriptPath);
    if (errorMessage) throw new Error(errorMessage);
    const channel = await connectToDaemon(address);
    if (channel) return channel;
  }
  throw new Error(`it exited immediately in ${MAX_LAUNCH_ATTEMPTS} launch attempts`);
}

// Resolves to the text on the report descriptor, which is empty unless the daemon could not listen.
function spawnDaemon(directory: string, scriptPath: string): Promise<string> {
  const { PATH, NODE_COMPILE_CACHE, NODE_DISABLE_COMPILE_CACHE } = process.env;
  const child = spawn(process.execPath, [scriptPath, directory], {
    cwd: directory,
    // The daemon serves every client, so it inherits only PATH, to find `sleep` and `taskkill`, and the cache settings.
    env: {
      PATH,
      NODE_COMPILE_CACHE: NODE_COMPILE_CACHE && resolvePath(NODE_COMPILE_CACHE),
      NODE_DISABLE_COMPILE_CACHE,
    },
    stdio: ["ignore", "ignore", "ignore", "pipe"],
    detached: true,
    windowsHide: true,
  });
  child.unref();
  return new Promise((resolve, reject) => {
    let report = "";
    child.on("error", reject);
    (child.stdio[REPORT_DESCRIPTOR] as Readable)
      .on("data", (chunk: Buffer) => {
        report += chunk;
      })
      .on("error", reject)
      .on("close", () => resolve(report));
  });
}
