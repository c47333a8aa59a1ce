import type { Policy } from "../config/policy/policy.ts";
import type { InputHandler } from "../runtime/session/pending-request.ts";
import type { ToolContext } from "./contract.ts";

/** A bound argument's value, or a function that computes it from Tutti's call context. */
export type VoiceBinding = string | number | boolean | null | object | ((context: ToolContext) => unknown);

/** Every string is literal: no shell runs, and no `${VARIABLE}` is expanded. A policy here adds to the pinned one. */
export interface McpVoiceOptions extends Policy {
  /** A command line, in which quotes group tokens and a backslash is an ordinary character, or an http(s) URL. */
  server: string;
  /** Additional arguments for the command. */
  args?: readonly string[] | undefined;
  /** Environment variables for the command, in addition to the base environment. */
  env?: Readonly<Record<string, string>> | undefined;
  /** Headers for a URL. */
  headers?: Readonly<Record<string, string>> | undefined;
  /** The voice's name. Default: `mcp-` and the last segment of the command, or the URL's host. */
  name?: string | undefined;
  /** The command's working directory, where the search for the lock also starts. Default: `process.cwd()`. */
  cwd?: string | undefined;
  /** A lock's file or directory, or `false` for none. Default: the project's lock for this server, if any. */
  lock?: string | false | undefined;
  /** The only tools to expose, by their upstream names. `*` matches any sequence of characters. */
  includeTools?: readonly string[] | undefined;
  /** Tools to exclude, in the same format. */
  excludeTools?: readonly string[] | undefined;
  /** Prepended to each tool's name, such as `docs_`. It replaces the policy's `toolPrefix`. */
  prefix?: string | undefined;
  /** Arguments that the application sets on each tool that declares them. The model cannot see or supply them. */
  bind?: Readonly<Record<string, VoiceBinding>> | undefined;
  /** Makes Tutti request approval for each tool not annotated as read-only or non-destructive. Requires an `interruptStore`. */
  markDestructive?: boolean | undefined;
  /** Handles the server's elicitation requests. Without it they are declined, and the result says so. */
  onInput?: InputHandler | undefined;
  /** The timeout of a call, which restarts at each progress notification. Default: 60. */
  timeoutSeconds?: number | undefined;
  /** The timeout of the server's startup. Default: 60. */
  startupTimeoutSeconds?: number | undefined;
}
