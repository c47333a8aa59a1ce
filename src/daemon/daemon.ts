import { setMaxListeners } from "node:events";
import type { Server, Socket } from "node:net";
import { DEFAULT_IDLE_TIMEOUT_MS } from "../connections/idle-timeout.ts";
import { createPool } from "../connections/pool.ts";
import type { SocketAddress } from "../ipc/address.ts";
import { McpinError } from "../runtime/errors.ts";
import { getLogFilePath } from "../system/log-file.ts";
import { logEvent, prepareLogs } from "./log.ts";
import { openRestartRecords } from "./restart-records.ts";
import { type Host, serveClient } from "./serve-client.ts";
import { openServerLog } from "./server-log.ts";
import { watchAbandonment, watchSocket } from "./watch-abandonment.ts";

/** Serves CLI clients once `listener` is listening. Resolves when the daemon has stopped, on request or when idle. */
export async function runDaemon(
  listener: Server,
  { home, buildId, address, onStop }: { home: string; buildId: string; address: SocketAddress; onStop(): void },
): Promise<void> {
  await new Promise((resolve) => listener.once("listening", resolve));
  const logMessage = (text: string): void => logEvent(getLogFilePath(home), text);
  const hasSocket = watchSocket(address);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const pool = createPool({
    restartRecords: openRestartRecords(home),
    onEvent(message) {
      logMessage(message);
      stopIfIdle();
    },
    openLog: ({ name, secrets }) => openServerLog(getLogFilePath(home, name), secrets),
  });
  let clientCount = 0;
  let idleTimer: NodeJS.Timeout | undefined;
  let pendingStop: Promise<void> | undefined;

  function stop(reason: string): Promise<void> {
    if (pendingStop) return pendingStop;
    logMessage(`Daemon ${process.pid} stops: ${reason}.`);
    stopping.abort(new McpinError("daemon_unavailable", "The daemon was stopped. Run the command again."));
    // Closing unlinks the socket's relative path, which may now belong to a newer daemon.
    if (!hasSocket()) process.chdir("/");
    listener.close();
    // At process exit, `onStop` would save the code cache into a home directory that the client may already be deleting.
    onStop();
    pendingStop = pool.close(`the daemon stopped: ${reason}`);
    return pendingStop;
  }

  // A client that received the greeting is counted, and any other retries, so stopping never drops a command.
  function stopIfIdle(): void {
    if (clientCount === 0 && !idleTimer && pool.list().length === 0) void stop("it is idle");
  }

  // Commands that need no server also run faster in the daemon, so it has the same idle timeout as a server.
  function linger(idleTimeoutMs: number): void {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(() => {
      idleTimer = undefined;
      stopIfIdle();
    }, idleTimeoutMs);
  }

  const host: Host = { pool, keyFile: address.keyFile, startedAt: Date.now(), stopping: stopping.signal, stop, linger };
  listener.on("connection", (socket: Socket) => {
    clientCount++;
    socket.once("close", () => {
      clientCount--;
      stopIfIdle();
    });
    serveClient(socket, host).catch((error: Error) => {
      logMessage(`A client was disconnected after an unexpected ${error.name}.`);
      socket.destroy();
    });
  });
  const closed = new Promise((resolve) => listener.once("close", resolve));
  listener.on("error", (error) => logMessage(`A client connection could not be accepted: ${error.message}`));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => void stop(`it received ${signal}`));
  // One command's uncaught error must not stop every server. Its message is omitted, because it may contain a secret.
  process.on("uncaughtException", (error) => logMessage(`Unexpected ${error?.name}:\n${extractStackFrames(error)}`));
  watchAbandonment(hasSocket, buildId, (reason) => clientCount > 0 || stop(reason));
  linger(DEFAULT_IDLE_TIMEOUT_MS);
  prepareLogs(home);
  logMessage(`Daemon ${process.pid} (${buildId}) started.`);
  await closed;
  await pendingStop;
}

function extractStackFrames(error: Error | undefined): string {
  return (error?.stack?.match(/^ +at .*$/gm) ?? []).join("\n");
}
