import type { Readable, Writable } from "node:stream";
import type { Search } from "../config/config-sources.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import type { Pool } from "../connections/pool.ts";
import type { Environment } from "../runtime/core/environment.ts";
import { escapeInvisible } from "../text/visible-text.ts";

/** A command's process state and I/O. Commands use no process globals, so they run in the daemon and without it. */
export interface Context {
  cwd: string;
  env: Environment;
  /** The CLI client's umask, when the command runs in the daemon. */
  umask?: number;
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
  /** Opens an absolute path in the CLI client's process, where it may be a pipe such as /dev/stdin. */
  openFile(path: string): Readable;
  /** Which of the CLI client's streams are a terminal. */
  terminal: { stdin: boolean; stdout: boolean; stderr: boolean };
  /** Aborted on Ctrl-C, and when the CLI client disconnects. */
  signal: AbortSignal;
  pool: Pool;
  /** Present when the command runs in the daemon. */
  daemon?: Daemon;
}

export interface Daemon {
  startedAt: number;
  /** Whether this command started the daemon. */
  launched: boolean;
  /** Resolves when the daemon has closed its socket and stopped its servers. */
  stop(): Promise<void>;
  /** Notifies the CLI client that a tool may run from now on, which determines its exit code if the daemon crashes. */
  announceCall(): Promise<void>;
}

/** The options that every command accepts. */
export interface GlobalOptions {
  config?: string | undefined;
  json?: boolean | undefined;
}

/** The options of the commands that use a running server. */
export interface SessionOptions extends GlobalOptions {
  session?: string | undefined;
}

/** The session that `--session` or `MCPIN_SESSION` names, or `undefined` for the default session. */
export function getSession({ session }: SessionOptions, { env }: Context): string | undefined {
  return session ?? (env["MCPIN_SESSION"] || undefined);
}

/** Where a command searches for server declarations. */
export function createSearch({ config }: GlobalOptions, { cwd, env }: Context): Search {
  return { cwd, env, config };
}

/** Adds the CLI client's umask, which a stdio server inherits and which is part of its pool key. */
export function toPoolServer(server: ResolvedServer, { umask }: Context): ResolvedServer {
  return { ...server, umask };
}

/** Prints a line on stdout, with terminal control sequences and invisible characters escaped. */
export function print(context: Context, text: string): void {
  context.stdout.write(`${escapeInvisible(text)}\n`);
}

/** Prints a line on stderr, escaped as by `print`. */
export function printNotice(context: Context, text: string): void {
  context.stderr.write(`${escapeInvisible(text)}\n`);
}

export function canPrompt({ terminal }: Context): boolean {
  return terminal.stdin && terminal.stderr;
}

export function formatCount(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}
