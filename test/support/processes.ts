import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { getDaemonAddress } from "../../src/ipc/address.ts";
import { connectToDaemon } from "../../src/ipc/connect.ts";
import { FRAME } from "../../src/ipc/frames.ts";
import { readBuildInfo } from "../../src/system/package-files.ts";

/** Starts a process. `done` resolves with its exit code and output. It is killed when the test ends. */
export function startProcess(command, args, { input, ...options }: Record<string, any> = {}) {
  const child = spawn(command, args, options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
  return { child, output, done };
}

/** Starts a Node server that prints its port, and returns the process and its origin. */
export async function startListening(args, env = {}) {
  const { child, done } = startProcess(process.execPath, args, { env: { PATH: process.env.PATH, ...env } });
  const port = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const match = /^(?:port )?(\d+)$/.exec(line);
      if (match) resolve(match[1]);
    });
    done.then(({ stderr }) => reject(new Error(`The server exited before it printed its port: ${stderr}`)));
  });
  return { child, done, port, origin: `http://127.0.0.1:${port}` };
}

/** Whether a process exists and is not a zombie, which a container without an init may keep indefinitely. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Stops the daemon of an environment's MCPIN_HOME, if it is running. It sends `mcpin stop` without starting a process. */
export async function stopDaemon({ MCPIN_HOME: home }) {
  const { buildId } = readBuildInfo();
  // A test may have made the daemon's directory unusable.
  const channel = home && (await connectToDaemon(getDaemonAddress(home, buildId)).catch(() => undefined));
  if (!channel) return;
  const request = { program: "mcpin", argv: ["stop"], cwd: home, env: {}, terminal: {} };
  channel.send(FRAME.request, JSON.stringify(request));
  while (await channel.next());
}
