import type { ErrorCode } from "../errors.ts";

export type EntryPoint = "cli" | "library" | "voice" | "serve" | "vendored";

/** `exception` is an error that has no code, such as one from an application's binding function. */
export type CallOutcome = "ok" | ErrorCode | "exception";

/** A tool call that has ended or was rejected. It contains no argument, result or error message. */
export interface CallEvent {
  /** When the call started, in ISO 8601 format. */
  readonly time: string;
  readonly entryPoint: EntryPoint;
  /** `undefined` only for a direct use of `callTool` whose connection has no name. */
  readonly server: string | undefined;
  /** The name by which the tool was called. */
  readonly tool: string;
  readonly outcome: CallOutcome;
  readonly durationMs: number;
}

export type CallListener = (event: CallEvent) => unknown;

// Global, because a framework may bundle the runtime once for its instrumentation file and again for each route.
const LISTENERS = Symbol.for("mcpin.callListeners");
const registry = globalThis as { [LISTENERS]?: readonly CallListener[] };

/**
 * Calls `listener` after each tool call of this process, rejected calls included.
 *
 * @param listener Receives the event. If it throws or rejects, one warning is printed and the call is not affected.
 * @returns A function that removes the listener.
 * @example
 * addCallListener((event) => logger.info(event, "MCP call"));
 */
export function addCallListener(listener: CallListener): () => void {
  let hasFailed = false;
  function notifyListener(event: CallEvent): void {
    new Promise((resolve) => resolve(listener({ ...event }))).catch((error: unknown) => {
      // biome-ignore lint/suspicious/noConsole: edge runtimes have no `process.emitWarning`
      if (!hasFailed) console.warn("mcpin: A listener given to addCallListener failed.", error);
      hasFailed = true;
    });
  }
  registry[LISTENERS] = [...(registry[LISTENERS] ?? []), notifyListener];
  return () => {
    registry[LISTENERS] = (registry[LISTENERS] ?? []).filter((candidate) => candidate !== notifyListener);
  };
}

export function hasCallListeners(): boolean {
  return Boolean(registry[LISTENERS]?.length);
}

export function notifyCallListeners(event: CallEvent): void {
  for (const notifyListener of registry[LISTENERS] ?? []) notifyListener(event);
}
