import { spawn } from "node:child_process";
import { once } from "node:events";
import { registerCleanup } from "./harness.mjs";

/** Starts the scripted server over HTTP on loopback until the suite ends, and returns its URL. */
export async function listenScripted(args) {
  const child = spawn(process.execPath, [...args, "--http"], { stdio: ["ignore", "pipe", "inherit"] });
  registerCleanup(() => child.kill());
  const [port] = await once(child.stdout, "data");
  return `http://127.0.0.1:${Number(port)}/mcp`;
}
