import { setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Context } from "../cli/context.ts";
import { PROGRAMS, type ProgramName } from "../cli/programs.ts";
import { DEFAULT_IDLE_TIMEOUT_MS, readIdleTimeoutMs } from "../connections/idle-timeout.ts";
import type { Pool } from "../connections/pool.ts";
import { type Channel, openChannel } from "../ipc/channel.ts";
import { FRAME, type Request } from "../ipc/frames.ts";
import { challengeClient } from "../ipc/handshake.ts";
import { McpinError } from "../runtime/errors.ts";
import { createClientInput, createClientOutput } from "./client-streams.ts";

const PATH_SETTINGS = ["MCPIN_HOME", "MCPIN_PACKAGES_DIR", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];
const REQUEST_TIMEOUT_MS = 30_000;

/** The daemon's state and controls, shared by all CLI clients. */
export interface Host {
  pool: Pool;
  keyFile: string | undefined;
  startedAt: number;
  stopping: AbortSignal;
  stop(reason: string): Promise<void>;
  /** Restarts the daemon's idle timer with this timeout. */
  linger(idleTimeoutMs: number): void;
}

/** Runs the single command that a CLI client sends over `socket`. */
export async function serveClient(socket: Socket, host: Host): Promise<void> {
  const channel = openChannel((receive) => socket.on("data", receive));
  const request = await receiveRequest(channel, host.keyFile);
  if (!request) return void socket.destroy();

  const abortController = new AbortController();
  const abortCommand = (): void => abortController.abort();
  setMaxListeners(0, abortController.signal);
  socket.once("close", abortCommand);
  const context = createContext(request, channel, host, abortController.signal);
  const exitCode = await PROGRAMS[request.program as ProgramName](request.argv, context);
  socket.off("close", abortCommand);
  host.linger(readIdleTimeoutMs(request.env) ?? DEFAULT_IDLE_TIMEOUT_MS);
  await Promise.all([waitForDrain(context.stdout), waitForDrain(context.stderr)]);
  channel.send(FRAME.exit, Buffer.of(exitCode));
  socket.end();
}

async function receiveRequest(channel: Channel, keyFile: string | undefined): Promise<Request | undefined> {
  const timer = setTimeout(() => channel.socket.destroy(), REQUEST_TIMEOUT_MS);
  try {
    if (!keyFile) channel.send(FRAME.greeting);
    else if (!(await challengeClient(channel, keyFile))) return undefined;
    const frame = await channel.next();
    return frame?.kind === FRAME.request ? JSON.parse(frame.body.toString()) : undefined;
  } finally {
    clearTimeout(timer);
  }
}

function createContext(
  { cwd, env, umask, terminal, launched }: Request,
  channel: Channel,
  host: Host,
  signal: AbortSignal,
): Context {
  const openFile = createClientInput(channel, host.stopping);
  let stdin: Readable | undefined;
  let pendingAnnouncement: Promise<void> | undefined;
  // A pooled server outlives the command, so it must not keep a path relative to the command's working directory.
  for (const name of PATH_SETTINGS) if (env[name]) env[name] = resolve(cwd, env[name]);
  return {
    cwd,
    env: process.platform === "win32" ? createCaseInsensitiveEnv(env) : Object.setPrototypeOf(env, null),
    get stdin() {
      stdin ??= openFile("");
      return stdin;
    },
    stdout: createClientOutput(channel, FRAME.stdout),
    stderr: createClientOutput(channel, FRAME.stderr),
    openFile,
    terminal,
    signal,
    umask,
    pool: host.pool,
    daemon: {
      startedAt: host.startedAt,
      launched,
      stop: () => host.stop("a stop was requested"),
      announceCall() {
        pendingAnnouncement ??= new Promise((resolve, reject) =>
          channel.send(FRAME.sending, "", (error) =>
            error ? reject(new McpinError("aborted", "Interrupted.")) : resolve(),
          ),
        );
        return pendingAnnouncement;
      },
    },
  };
}

// `process.env` is case-insensitive on Windows.
function createCaseInsensitiveEnv(env: Request["env"]): Request["env"] {
  const values = new Map(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
  return new Proxy(env, { get: (_env, name) => values.get(String(name).toUpperCase()) });
}

function waitForDrain(output: Writable): Promise<void> | undefined {
  return output.writableLength > 0 ? new Promise((resolve) => output.write("", () => resolve())) : undefined;
}
