import type { Search } from "../config/config-sources.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import type { ConnectionLease } from "../connections/server-connection.ts";
import type { ToolCallConfig } from "../runtime/call/invoke-tool.ts";
import type { MetaOption } from "../runtime/instrumentation/instrument-call.ts";
import type { InputHandler } from "../runtime/session/pending-request.ts";
import type { RequestOptions } from "../runtime/session/request.ts";
import type { ApprovalHandler } from "./approval.ts";
import type { RecorderOptions } from "./call-recorder.ts";

/** For each bound argument, a value or a function of the call's `bindingContext`. */
export type Bindings = Readonly<Record<string, unknown>>;

/** What an entry point adds to a server's declaration. */
export interface ToolSetOptions extends RecorderOptions {
  /** The working directory and environment in which the lock and the variables are resolved. */
  search: Search;
  /** A lock's file or directory, or `false` for none. Default: the declaration's effective lock. */
  lock?: string | false | undefined;
  /** Arguments that the application sets on each tool that declares them. */
  bind?: Bindings | undefined;
  /** Replaces the policy's `toolPrefix`. */
  prefix?: string | undefined;
  /** Requires approval for these tools, in addition to those of the policy. */
  requireApproval?: "destructive" | undefined;
  /** Leases a shared connection. Default: a new connection, which closes with the tool set. */
  acquireConnection?: ((server: ResolvedServer) => ConnectionLease) | undefined;
  /** The elicitation handler of the default connection. */
  onInput?: InputHandler | undefined;
  /** Receives the stderr of the default connection's server. */
  onLog?: ((text: string) => void) | undefined;
}

export interface CallOptions extends RequestOptions, MetaOption, Pick<ToolCallConfig, "longNumber"> {
  /** Skips upstream's input and output schemas. The lock and the policy still apply. */
  skipValidation?: boolean | undefined;
  /** Asked before a call that requires approval. Without it, such a call is `denied`. */
  onApproval?: ApprovalHandler | undefined;
  /** Set by an entry point whose framework asks for approval before it runs a tool. */
  isApproved?: boolean | undefined;
  /** The argument of each binding function. */
  bindingContext?: unknown;
  /** Awaited when the server is connected and the request is about to be sent. */
  beforeSend?: (() => Promise<void>) | undefined;
}
