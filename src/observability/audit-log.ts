import type { Environment } from "../runtime/core/environment.ts";
import { describeError, McpinError } from "../runtime/errors.ts";
import type { CallEvent } from "../runtime/instrumentation/call-listeners.ts";
import { getMcpinHome } from "../system/home.ts";
import { toAuditValue } from "./audit-values.ts";
import { SegmentWriter } from "./segment-writer.ts";
import { getAuditDirectory } from "./segments.ts";

// An environment variable and not a config key, so that a repository cannot disable its user's log or add data to it.
const LEVELS = ["off", "calls", "arguments", "results"];

export interface AuditLogOptions {
  cwd: string;
  /** The source of `MCPIN_AUDIT` and `MCPIN_HOME`. */
  env: Environment;
  /** Receives the first failure to write for this `env` object. Default: one process warning. */
  onWarning?: ((message: string) => void) | undefined;
}

/** What is written only at the levels `arguments` and `results`. */
export interface CallValues {
  arguments: unknown;
  result: unknown;
  /** Returns the function that redacts the server's secrets. If it throws, no value is written. */
  createRedactor(): (text: string) => string;
}

/** Appends one record. It never throws. */
export type WriteAuditRecord = (event: CallEvent, values?: CallValues) => void;

// A process has one home directory, so one open file is enough. Any other home replaces it.
let writer: SegmentWriter | undefined;
const warnedEnvironments = new WeakSet<Environment>();

/** Opens nothing until the first record. Returns `undefined` if the log is off, and throws for an invalid `MCPIN_AUDIT`. */
export function createAuditLog({ cwd, env, onWarning }: AuditLogOptions): WriteAuditRecord | undefined {
  const level = env["MCPIN_AUDIT"] || "calls";
  if (!LEVELS.includes(level)) {
    const message = `Expected MCPIN_AUDIT to be one of ${LEVELS.join(", ")}, got "${level}".`;
    throw new McpinError("invalid_option", message, { variable: "MCPIN_AUDIT" });
  }
  if (level === "off") return undefined;
  let directory: string | undefined;

  return (event, values) => {
    try {
      directory ??= getAuditDirectory(getMcpinHome(env, cwd));
      const record = level === "calls" || !values ? event : { ...event, ...selectValues(values, level === "results") };
      getWriter(directory).appendLine(JSON.stringify(record));
    } catch (error) {
      const scope = onWarning ? env : process.env;
      if (warnedEnvironments.has(scope)) return;
      warnedEnvironments.add(scope);
      const message = `Could not write the audit log, so calls are not being recorded: ${describeError(error)}. Set MCPIN_HOME to a writable directory, or set MCPIN_AUDIT=off.`;
      if (onWarning) onWarning(message);
      else process.emitWarning(message, "McpinWarning");
    }
  };
}

function getWriter(directory: string): SegmentWriter {
  if (writer?.directory === directory) return writer;
  writer?.close();
  writer = new SegmentWriter(directory);
  return writer;
}

function selectValues(values: CallValues, includesResult: boolean): object {
  let redact: (text: string) => string;
  try {
    redact = values.createRedactor();
  } catch {
    return { arguments: { omitted: "the server's secrets could not be read" } };
  }
  return {
    arguments: toAuditValue(values.arguments, redact),
    result: includesResult ? toAuditValue(values.result, redact) : undefined,
  };
}
