import { spawn } from "node:child_process";
import { once } from "node:events";

const runningProcesses = new Map();

/** Starts a shell command in its own process group. It is killed after the test file, unless it has exited. */
export function startProcess(command, options) {
  const child = spawn(command, { ...options, shell: true, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      output[stream] += chunk;
    });
  }
  const exited = once(child, "close").then(([exitCode]) => {
    runningProcesses.delete(child.pid);
    return { exitCode, ...output };
  });
  runningProcesses.set(child.pid, exited);
  return { child, output, exited };
}

/** Starts a server, and resolves when `portPattern` matches its stdout. The first group is its loopback port. */
export async function startServer(command, portPattern, options) {
  const { child, output, exited } = startProcess(command, options);
  const port = await new Promise((resolve, reject) => {
    child.stdout.on("data", () => {
      const match = portPattern.exec(output.stdout);
      if (match) resolve(match[1]);
    });
    exited.then(({ stdout, stderr }) => reject(new Error(`"${command}" exited before listening:\n${stdout}${stderr}`)));
  });
  return { origin: `http://127.0.0.1:${port}`, output };
}

export async function stopProcesses() {
  for (const pid of runningProcesses.keys()) process.kill(-pid, "SIGKILL");
  await Promise.all(runningProcesses.values());
}
