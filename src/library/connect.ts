/// <reference lib="esnext.disposable" preserve="true" />

import type { Catalog } from "../catalog/catalog.ts";
import type { Declaration, HttpEntry, StdioEntry } from "../config/declaration.ts";
import { requireDeclaration, type Search } from "../config/find-server.ts";
import { readPolicy } from "../config/policy/read-policy.ts";
import { readEntry } from "../config/read-entry.ts";
import type { Lock } from "../lock/lock.ts";
import type { ToolResult } from "../runtime/core/content.ts";
import { isJsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import type { MetaOption } from "../runtime/instrumentation/instrument-call.ts";
import type { InputHandler } from "../runtime/session/pending-request.ts";
import type { RequestOptions } from "../runtime/session/request.ts";
import type { ApprovalHandler } from "../tools/approval.ts";
import { createToolSet } from "../tools/tool-set.ts";
import { type ConfigOptions, createSearch } from "./load-config.ts";

/** A server in the format of an `mcpin.json` entry, `${VARIABLES}` included. `name` is used in messages. */
export type InlineServer = { name?: string | undefined } & (
  | (Partial<StdioEntry> & { command: string })
  | (Partial<HttpEntry> & { url: string })
);

export interface ConnectOptions extends ConfigOptions {
  /** A lock's file or directory, or `false` for none. Default: the project's lock for this server, if any. */
  lock?: string | false | undefined;
  /** Handles the server's elicitation requests. Without it they are declined, and the result says so. */
  onInput?: InputHandler | undefined;
  /** Asked before each call that the policy marks with `requireApproval`. Without it, such a call is `denied`. */
  onApproval?: ApprovalHandler | undefined;
  /** Receives what a stdio server writes to stderr. */
  onLog?: ((text: string) => void) | undefined;
}

export interface CallOptions extends RequestOptions, MetaOption {
  /** Replaces the connection's `onApproval` for this call. */
  onApproval?: ApprovalHandler | undefined;
}

export type ListOptions = Pick<RequestOptions, "abortSignal">;

/** One server, under its lock and policy. After `close`, a request rejects with `usage`. */
export interface Server extends AsyncDisposable {
  readonly name: string;
  /** The effective lock, if any. */
  readonly lock: Lock | undefined;
  /**
   * Lists the callable tools. With a lock these are the pinned tools, and no server is started.
   *
   * @param options The abort signal.
   * @throws {McpinError} `unreachable`, `sign_in_needed` or `tool_error` if an unpinned server cannot be listed.
   */
  list(options?: ListOptions): Promise<Catalog>;
  /**
   * Lists the upstream catalog, ignoring the lock and the filters: the second argument of `compareCatalogs`.
   *
   * @param options The abort signal.
   * @throws {McpinError} `unreachable`, `sign_in_needed` or `tool_error` if the server cannot be listed.
   */
  listLive(options?: ListOptions): Promise<Catalog>;
  /**
   * Validates the arguments, then calls the tool at most once. A result with `isError` is returned, not thrown.
   *
   * @param tool A name that `list` returns.
   * @param args The tool's arguments. Undeclared root arguments are rejected. Default: `{}`.
   * @param options The abort signal, timeout, `_meta`, and progress, elicitation and approval handlers of this call.
   * @throws {McpinError} `usage` for an unknown tool or invalid arguments, `drift` if the tool has lost its pinned
   *   privilege, `denied` without a required approval, `tool_error` for a JSON-RPC error or invalid structured
   *   output, and `outcome_unknown` if the tool may have run.
   */
  call(tool: string, args?: object, options?: CallOptions): Promise<ToolResult>;
  /** Ends the session and its processes. A finished script exits without it. */
  close(): Promise<void>;
}

/**
 * Opens a server. The first request that needs the server starts it.
 *
 * @param server A configured name, a URL, a declaration from `loadConfig`, or an inline entry.
 * @param options Where the config, the variables and the lock come from, and the handlers for the server's output.
 * @throws {McpinError} `usage` for an unknown name, an invalid entry, an unusable lock, or an unset variable of an
 *   unpinned server. A pinned server needs its variables only for `call` and `listLive`.
 * @example
 * await using server = await connect("notes");
 * const result = await server.call("search", { query: "release" });
 */
export async function connect(
  server: string | Declaration | InlineServer,
  options: ConnectOptions = {},
): Promise<Server> {
  const search = createSearch(options);
  const { lock, onInput, onLog } = options;
  const toolSet = createToolSet(toDeclaration(server, search), { entryPoint: "library", search, lock, onInput, onLog });
  // Every request to an unpinned server needs its variables, so an unset one is reported now. This starts nothing.
  if (!toolSet.lock) toolSet.getConnection();
  return {
    name: toolSet.name,
    lock: toolSet.lock,
    async list({ abortSignal } = {}) {
      const catalog = await toolSet.list(abortSignal);
      // The tool set's array is shared with other connections, and an application may sort or splice its own.
      return { ...catalog, tools: [...catalog.tools] };
    },
    listLive: async ({ abortSignal } = {}) => toolSet.getConnection().getCatalog({ abortSignal, refresh: true }),
    async call(tool, args = {}, callOptions = {}) {
      const { abortSignal, timeoutMs, onProgress, onInput, onApproval = options.onApproval, _meta } = callOptions;
      // The official client takes `{ name, arguments }`, and untyped code may pass the same here.
      if (typeof tool !== "string" || !isJsonObject(args)) {
        const message = 'Expected a tool name and an arguments object: call("name", { ... }).';
        const error = new McpinError("invalid_arguments", message);
        toolSet.recordRejection({ tool: typeof tool === "string" ? tool : "" }, error);
        throw error;
      }
      return toolSet.call(tool, args, { abortSignal, timeoutMs, onProgress, onInput, onApproval, _meta });
    },
    close: toolSet.close,
    [Symbol.asyncDispose]: toolSet.close,
  };
}

function toDeclaration(server: string | Declaration | InlineServer, search: Search): Declaration {
  if (typeof server === "string") return requireDeclaration(server, search);
  // Untyped code may pass any value, which `readEntry` then rejects.
  if (server && typeof server === "object" && "entry" in server) {
    // An application may have edited the entry, and what is derived from a declaration is cached by its identity.
    const policy = readPolicy({ ...server.entry }, `The server "${server.name}" given to connect`);
    return { ...server, entry: { ...server.entry, ...policy } };
  }
  const entry = readEntry(server, "The server given to connect");
  return { name: server.name ?? "server", entry, root: search.cwd };
}
