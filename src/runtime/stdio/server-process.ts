/// <reference types="node" />
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { settlesWithin } from "../core/abort.ts";
import { decodeBigNumbersInText } from "../core/big-numbers.ts";
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE, toUnicodeEscapes } from "../core/json.ts";
import { McpinError, StaleSessionError } from "../errors.ts";
import { MessageWriter } from "../stdio-pipes/message-writer.ts";
import { readServerOutput } from "../stdio-pipes/read-output.ts";
import type { StdioOptions } from "./options.ts";
import { listProcessGroups } from "./process-groups.ts";
import { guardProcessTree, terminateProcessGroups } from "./process-tree.ts";
import { resolveWorkingDirectory } from "./project-root.ts";
import { describeSpawnError, spawnServer } from "./spawn-server.ts";

const RETAINED_OUTPUT_LENGTH = 32_000;
const REPORTED_OUTPUT_LENGTH = 2000;
const EXIT_GRACE_MS = 500;
const DRAIN_TIMEOUT_MS = 200;

/** A stdio server's process and its descendants. They never keep the parent process alive, and never outlive it. */
export class ServerProcess {
  onMessage: (message: JSONRPCMessage) => void = () => {};
  /** Why the process ended, as a clause whose subject is the server. */
  endReason: string | undefined;
  /** Resolves when no more messages can arrive. */
  readonly ended: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly writer: MessageWriter;
  private readonly exited: Promise<void>;
  private readonly redact: (text: string) => string;
  private readonly releaseGuard: (() => void) | undefined;
  private recentOutput = "";
  private stopped: Promise<void> | undefined;

  constructor(options: StdioOptions, redact: (text: string) => string) {
    const cwd = resolveWorkingDirectory(options);
    const child = spawnServer(options, cwd);
    this.child = child;
    this.writer = new MessageWriter(child.stdin);
    this.redact = redact;
    this.releaseGuard = child.pid === undefined ? undefined : guardProcessTree(child, () => this.stop());
    if (child.pid !== undefined) options.onSpawn?.(child.pid);

    this.exited = new Promise((resolve) => {
      child.on("error", (error) => {
        this.endReason ??= `could not be spawned: ${describeSpawnError(error, options.command, cwd)}`;
        resolve();
      });
      child.on("exit", (code, signal) => {
        this.endReason ??= signal ? `was terminated by ${signal}` : `exited with code ${code}`;
        resolve();
      });
    });
    // A grandchild may keep the pipes open, so draining them has a timeout.
    const drained = new Promise((resolve) => child.on("close", resolve));
    this.ended = this.exited.then(async () => void (await settlesWithin(drained, DRAIN_TIMEOUT_MS)));
    void this.ended.then(() => this.stop());
    this.readOutput(options.onLog);

    // The timer of each pending request keeps the event loop alive for as long as necessary.
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Partial<Socket>).unref?.();
  }

  /** Rejects with `StaleSessionError` if the server cannot have received the complete message. */
  send(message: JSONRPCMessage): Promise<void> {
    // JSON does not escape these characters, and some servers' line readers treat them as line terminators.
    const json = JSON.stringify(message).replace(/[\u0085\u2028\u2029]/g, toUnicodeEscapes);
    const line = `${decodeBigNumbersInText(json)}\n`;
    if (line.length * 3 > MAX_MESSAGE_BYTES && Buffer.byteLength(line) > MAX_MESSAGE_BYTES) {
      return Promise.reject(new McpinError("message_too_large", `The request was not sent: ${MESSAGE_TOO_LARGE}.`));
    }
    return new Promise((resolve, reject) => {
      this.writer.write(line, (outcome) => {
        if (outcome === "written") return resolve();
        const cause = `closed its stdin.${this.describeOutput()}`;
        if (outcome === "unknown") reject(new Error(`The server ${cause}`));
        else reject(new StaleSessionError(`The request was not sent: the server ${cause}`));
        void this.stop();
      });
    });
  }

  /** Whether the process ended without being stopped. A broken pipe is reported shortly before the exit that caused it. */
  async hasEndedAfter(error: unknown): Promise<boolean> {
    if (error instanceof StaleSessionError) await settlesWithin(this.ended, EXIT_GRACE_MS);
    return this.endReason !== undefined;
  }

  /** Formats the redacted tail of the server's output for an error message. */
  describeOutput(): string {
    const tail = this.redact(this.recentOutput).slice(-REPORTED_OUTPUT_LENGTH).trim();
    return tail ? `\nIts last output:\n${tail}` : "";
  }

  /** Closes the server's stdin, then signals the remaining processes of its tree. */
  stop(): Promise<void> {
    this.stopped ??= this.terminateTree();
    return this.stopped;
  }

  private async terminateTree(): Promise<void> {
    const { child } = this;
    const groups = listProcessGroups(child);
    // Windows finds a process tree through its root, so there the root must not exit first, unless it is already exiting.
    if (process.platform !== "win32" || child.stdout.readableEnded) {
      this.writer.end();
      await settlesWithin(this.exited, EXIT_GRACE_MS);
    }
    await terminateProcessGroups(groups, this.exited);
    await settlesWithin(this.ended, EXIT_GRACE_MS);
    this.releaseGuard?.();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }

  private readOutput(onLog: StdioOptions["onLog"]): void {
    const { stdin, stdout } = this.child;
    const recordOutput = (text: string): void => {
      this.recentOutput += text;
      // Slicing copies the string, so it is not done for every chunk.
      if (this.recentOutput.length > 2 * RETAINED_OUTPUT_LENGTH)
        this.recentOutput = this.recentOutput.slice(-RETAINED_OUTPUT_LENGTH);
      onLog?.(text);
    };
    readServerOutput(this.child, {
      onMessage: (message) => this.onMessage(message),
      onNonProtocolOutput: recordOutput,
      onOverflow: () => {
        this.endReason ??= `was stopped because ${MESSAGE_TOO_LARGE}`;
        stdout.destroy();
      },
    });
    stdout.on("close", () => void this.stop());
    // A failed write is reported to its callback.
    stdin.on("error", () => {});
  }
}
