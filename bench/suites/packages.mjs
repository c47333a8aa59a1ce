// Compares a cold call to an `npx -y` server: mcpin from its package lock, and mcporter through npx. It uses the npm registry.
import { execFileSync } from "node:child_process";
import { readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import {
  createWorkspace,
  getBinPath,
  getInstalledPath,
  measureCandidates,
  registerCleanup,
  reportResult,
} from "../harness.mjs";

const SERVER = { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem", "."] };
const mcporterManifest = JSON.parse(readFileSync(getInstalledPath("mcporter/package.json"), "utf8"));

export default async function runPackagesSuite({ rounds = 7 } = {}) {
  const workspace = createWorkspace();
  // npx would use the repository's copy of the server.
  unlinkSync(join(workspace.root, "node_modules"));
  const settings = ["registry", "cache", "cafile"].map(
    (key) => `${key}=${execFileSync("npm", ["config", "get", key], { encoding: "utf8" })}`,
  );
  workspace.writeFile("home/.npmrc", settings.filter((line) => !line.endsWith("=null\n")).join(""));
  const peerServers = { fs: { ...SERVER, cwd: workspace.root, lifecycle: "keep-alive" } };
  workspace.writeFile("config/mcporter.json", { imports: [], mcpServers: peerServers });
  const mcpin = (...args) => workspace.runNode([getBinPath("mcpin"), ...args]);
  const mcporter = (...args) =>
    workspace.runNode([getInstalledPath("mcporter", mcporterManifest.bin.mcporter), ...args]);
  const stop = { subject: () => mcpin("stop"), peer: () => mcporter("daemon", "stop") };
  registerCleanup(() => Promise.all([stop.subject(), stop.peer()]));
  await mcpin("add", "--name", "fs", "--lock-only", "--", SERVER.command, ...SERVER.args);

  // The warm-up round fills npx's cache, so that neither side installs while it is timed.
  const times = await measureCandidates(
    {
      subject: () => requireListing(mcpin("call", "fs", "list_directory", "path=.")),
      peer: () => requireListing(mcporter("call", "fs.list_directory", "path=.")),
    },
    // mcporter's daemon is still exiting when its stop command returns.
    { rounds, beforeEach: (name) => stop[name]().then(() => setTimeout(300)) },
  );
  reportResult("a cold call to an npx -y server", times.subject, {
    referenceName: `mcporter ${mcporterManifest.version}`,
    reference: times.peer,
    minSpeedup: 3,
  });
}

async function requireListing(running) {
  const { stdout } = await running;
  if (!stdout.includes("mcpin.json")) throw new Error(`Expected mcpin.json in: ${stdout.slice(0, 500)}`);
}
