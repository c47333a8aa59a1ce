import { resolve } from "node:path";
import type { Declaration } from "../config/declaration.ts";
import { toSingleLine } from "../text/visible-text.ts";
import type { ModelCatalog } from "../tools/model-tools.ts";
import { createToolSet, type ToolSet } from "../tools/tool-set.ts";
import type { Permission, VoiceContext, VoiceTool } from "./contract.ts";
import type { McpVoiceOptions } from "./options.ts";
import { getDefaultVoiceName, readServerEntry } from "./server-entry.ts";
import { registerVoice } from "./voice-registry.ts";
import { createVoiceTool } from "./voice-tool.ts";

/** An MCP server's tools as a Tutti voice. With a lock it exposes the pinned tools, and starts no server until a call. */
export class McpVoice {
  name: string;
  description = "MCP server bridge";
  required_permissions: Permission[] = ["network"];
  /** Populated by `setup`, and cleared by `teardown`. */
  tools: VoiceTool[] = [];

  private readonly options: McpVoiceOptions;
  private readonly declaration: Declaration;
  private readonly toolsByCatalog = new WeakMap<ModelCatalog, VoiceTool[]>();
  private toolSet: ToolSet | undefined;

  /**
   * Reads no file and starts nothing.
   *
   * @param options The server, its lock, and the filters, prefix and bindings of its tools.
   * @throws {McpinError} `usage` if `options` does not describe a command or a URL.
   */
  constructor(options: McpVoiceOptions) {
    const entry = readServerEntry(options);
    this.options = options;
    this.name = options.name ?? getDefaultVoiceName(options.server);
    this.declaration = { name: this.name, entry, root: resolve(options.cwd ?? "") };
  }

  /**
   * Populates `tools`. It is idempotent and safe to run concurrently, and can be retried after a failure.
   *
   * @param context The run that Tutti is starting.
   * @throws {McpinError} `usage` for a missing lock, an `includeTools` pattern or binding that matches nothing, or a
   *   tool name that another voice of the agent has. `unreachable` or `sign_in_needed` if an unpinned server cannot
   *   be listed.
   */
  async setup(context?: VoiceContext): Promise<void> {
    const { lock, bind, prefix, onInput } = this.options;
    const requireApproval = this.options.markDestructive ? "destructive" : undefined;
    const search = { cwd: this.declaration.root, env: process.env };
    this.toolSet ??= createToolSet(this.declaration, {
      entryPoint: "voice",
      search,
      lock,
      bind,
      prefix,
      requireApproval,
      onInput,
    });
    const { toolSet } = this;
    const catalog = await toolSet.listForModel();
    // `teardown` ran during the listing.
    if (this.toolSet !== toolSet) return;
    this.tools = this.toolsByCatalog.getOrInsertComputed(catalog, () => this.createTools(catalog, toolSet));
    if (context) registerVoice(this, context);
  }

  /** Stops the server and its processes. A finished script exits without it. `setup` may be called again. */
  async teardown(): Promise<void> {
    const { toolSet } = this;
    this.toolSet = undefined;
    this.tools = [];
    await toolSet?.close();
  }

  private createTools({ tools, malformed }: ModelCatalog, toolSet: ToolSet): VoiceTool[] {
    for (const { name, problem: issue } of malformed)
      process.emitWarning(toSingleLine(`The voice "${this.name}" omits the tool "${name}": ${issue}.`), "McpinWarning");
    return tools.map((tool) => createVoiceTool(tool, toolSet, this.options));
  }
}
