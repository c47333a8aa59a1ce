// Every warm call loads this file, so it imports only the Node built-ins and `ipc` modules that it needs.
import { fstatSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { ProgramName } from "../cli/programs.ts";
import { getDaemonAddress } from "../ipc/address.ts";
import type { Channel } from "../ipc/channel.ts";
import { connectToDaemon } from "../ipc/connect.ts";
import { EXIT_CODES } from "../ipc/exit-codes.ts";
import { forwardCommand } from "../ipc/forward.ts";
import { reportOutputFailure } from "../ipc/output-failure.ts";
import type { McpinError } from "../runtime/errors.ts";
import { getMcpinHome } from "../system/home.ts";
import { type Route, resolveRoute } from "./route.ts";

declare const BUILD_ID: string;

/** An executable that can use the daemon. */
export interface CliProgram {
  program: ProgramName;
  routes: Readonly<Record<string, Route>>;
  /** Maps a failure to this executable's stderr line and exit code. */
  describeFailure(error: DaemonFailure, argv: readonly string[]): [line: string, code: number];
}

type DaemonFailure = Pick<McpinError, "code" | "reason" | "message">;

const UNAVAILABLE = { code: "unreachable", reason: "daemon_unavailable" } as const;

/** Runs this process's command line, in the daemon if its route requires that. */
export async function runCliClient({ program, routes, describeFailure }: CliProgram): Promise<void> {
  function exitWithError(error: DaemonFailure): never {
    const [line, exitCode] = describeFailure(error, argv);
    writeSync(2, `${line}\n`);
    process.exit(exitCode);
  }

  const argv = process.argv.slice(2);
  const { env } = process;
  const route = resolveRoute(argv, routes);
  let channel: Channel | undefined;
  let launched = false;
  let cwd = "";
  try {
    if (route === "connect" || (route && !env["MCPIN_NO_DAEMON"])) {
      cwd = process.cwd();
      const address = getDaemonAddress(getMcpinHome(env, cwd), BUILD_ID);
      channel = await connectToDaemon(address);
      launched = !channel && route === "launch";
      if (launched)
        channel = await (await import("../ipc/launch.ts")).launchDaemon(address, join(__dirname, "daemon.cjs"));
    }
  } catch (error) {
    const message = `The daemon cannot be used (${(error as Error).message}).`;
    if (route === "connect") exitWithError({ ...UNAVAILABLE, message });
    writeSync(2, `${program}: ${message} Running directly, so servers stop when the command exits.\n`);
  }
  if (!channel) return (await import("./cached-main.ts")).runDirectly(program, argv);

  // Stdin matters only for an elicitation, which also needs stderr. Distinguishing /dev/null from a terminal loads `node:tty`.
  const stderr = isTerminal(2);
  const terminal = { stdin: stderr && isTerminal(0), stdout: isTerminal(1), stderr };
  const pendingOutcome = forwardCommand(channel, {
    program,
    argv,
    cwd,
    env,
    umask: process.umask(),
    terminal,
    launched,
  });
  // The daemon cancels the command of a CLI client whose socket closes.
  process.on("SIGINT", () => {
    if (terminal.stderr) process.stderr.write("\r\u001b[K");
    process.exit(EXIT_CODES.interrupted);
  });
  const outcome = await pendingOutcome.catch(reportOutputFailure);
  if (typeof outcome === "number") process.exit(outcome);
  if (outcome === "not_sent")
    exitWithError({ ...UNAVAILABLE, message: "The daemon ended before any call was sent. Run the command again." });
  const message = "The daemon ended during a call, which may have run; it was not sent again.";
  exitWithError({ code: "outcome_unknown", reason: "connection_lost", message });
}

function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}
