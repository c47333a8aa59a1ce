import type { Search } from "../config/config-sources.ts";
import { type CallValues, createAuditLog } from "../observability/audit-log.ts";
import type { ToolResult } from "../runtime/core/content.ts";
import type { Environment } from "../runtime/core/environment.ts";
import type { EntryPoint } from "../runtime/instrumentation/call-listeners.ts";
import {
  type ActiveCall,
  type CallDescription,
  instrumentCall,
  type MetaOption,
  recordRejectedCall,
} from "../runtime/instrumentation/instrument-call.ts";

export interface RecorderOptions {
  search: Search;
  /** Identifies the calls in the audit log and in spans. Default: `library`. */
  entryPoint?: Exclude<EntryPoint, "vendored"> | undefined;
  /** Receives the warning that the audit log cannot be written. Default: a process warning. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface RecordedCall extends MetaOption {
  tool: string;
  /** The caller's arguments, without bound values. Read when the call has ended. */
  input?: unknown;
}

/** Connects the instrumentation of one server's calls to the audit log. */
export interface CallRecorder {
  recordCall(call: RecordedCall, runPipeline: (call: ActiveCall) => Promise<ToolResult>): Promise<ToolResult>;
  recordRejection(call: RecordedCall, error: unknown): void;
}

/** Throws `invalid_option` for an invalid `MCPIN_AUDIT`. Without `createRedactor`, no argument or result is logged. */
export function createCallRecorder(
  server: string,
  { search, entryPoint = "library", onWarning }: RecorderOptions,
  createRedactor?: CallValues["createRedactor"],
): CallRecorder {
  const env = entryPoint === "library" ? getLibrarySettings(search.env) : search.env;
  const writeRecord = createAuditLog({ cwd: search.cwd, env, onWarning });

  const describeCall = (call: RecordedCall): CallDescription => ({
    entryPoint,
    server,
    tool: call.tool,
    _meta: call._meta,
    onEnd:
      writeRecord &&
      ((event, result) => writeRecord(event, createRedactor && { arguments: call.input, result, createRedactor })),
  });
  return {
    recordCall: (call, runPipeline) => instrumentCall(describeCall(call), runPipeline),
    recordRejection: (call, error) => recordRejectedCall(describeCall(call), error),
  };
}

// An application's `env` option may hold a server's variables only, so the process supplies the settings that it lacks.
function getLibrarySettings(env: Environment): Environment {
  const { HOME, MCPIN_HOME } = env["HOME"] || env["MCPIN_HOME"] ? env : process.env;
  return { HOME, MCPIN_HOME, MCPIN_AUDIT: env["MCPIN_AUDIT"] ?? process.env["MCPIN_AUDIT"] };
}
