/// <reference lib="esnext.disposable" preserve="true" />
import { type Catalog, requiresTask, type ToolDefinition } from "../catalog/catalog.ts";
import { extractHeaderSchema } from "../catalog/header-schema.ts";
import type { Declaration } from "../config/declaration.ts";
import type { ServerConnection } from "../connections/server-connection.ts";
import type { Lock } from "../lock/lock.ts";
import type { PolicySource, ToolPolicy } from "../policy/effective-policy.ts";
import { getVisibleDefinition } from "../policy/visible-definition.ts";
import { invokeTool } from "../runtime/call/invoke-tool.ts";
import { raceWithAbort } from "../runtime/core/abort.ts";
import type { ToolResult } from "../runtime/core/content.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { redact } from "../runtime/core/secrets.ts";
import type { ActiveCall } from "../runtime/instrumentation/instrument-call.ts";
import { limitError, limitResult } from "../runtime/policy/limit-result.ts";
import { withPrivilegeCheck } from "../runtime/policy/verify-privilege.ts";
import type { GetClient } from "../runtime/session/request.ts";
import { sendAsTask } from "../runtime/tasks.ts";
import { copyInput, requestApproval } from "./approval.ts";
import { assertValidArguments, createArgumentBinder } from "./call-arguments.ts";
import { createCallRecorder, type RecordedCall } from "./call-recorder.ts";
import { createLazyConnection } from "./lazy-connection.ts";
import { createModelCatalog, type ModelCatalog } from "./model-tools.ts";
import type { CallOptions, ToolSetOptions } from "./options.ts";
import { getPolicyView, type PolicyView } from "./policy-view.ts";
import { findServerPolicy } from "./server-policy.ts";
import { createToolCatalog } from "./tool-catalog.ts";
import { getOutputValidator } from "./validators.ts";

const headerSchemas = new WeakMap<JsonObject, JsonObject | undefined>();

/** A call's arguments, or a function that builds them from the tool's definition, as `key=value` pairs need. */
export type CallArguments = JsonObject | ((tool: ToolDefinition) => JsonObject);

/** A server's tools under its policy. The CLI, the library and the voice list and call only through it. */
export interface ToolSet extends AsyncDisposable {
  readonly name: string;
  /** The effective lock, if any. */
  readonly lock: Lock | undefined;
  /** The entries whose policies apply. */
  readonly policySources: readonly PolicySource[];
  /** A longer result is truncated, and loses its `structuredContent`. */
  readonly maxResultCharacters: number | undefined;
  /** The callable tools, as the policy leaves them. With a lock it resolves no variable and creates no connection. */
  list(abortSignal?: AbortSignal): Promise<Catalog>;
  /** What `list` would return if the server listed `catalog`. */
  filter(catalog: Catalog): Catalog;
  /** The callable tools, with the names and schemas for a model. The same catalog gives the same object. */
  listForModel(): Promise<ModelCatalog>;
  /** Rejects with `unknown_tool`, suggesting similar names, for a tool that `list` omits. */
  find(name: string, abortSignal?: AbortSignal): Promise<ToolDefinition>;
  /** Whether a call to a tool that this tool set listed requires approval. */
  requiresApproval(tool: ToolDefinition): boolean;
  /** Calls a tool, given by name or by a definition that this tool set listed, at most once. `isError` is returned. */
  call(tool: string | ToolDefinition, args: CallArguments, options?: CallOptions): Promise<ToolResult>;
  /** Records a call that its entry point rejected without passing it to `call`. */
  recordRejection(call: RecordedCall, error: unknown): void;
  /** The connection, for requests other than tool calls. The first call resolves the server's variables. */
  getConnection(): ServerConnection;
  /** Why the server lost its session state, once after a restart. */
  takeRestartReason(): string | undefined;
  /** Releases the connection. Later requests reject with `connection_closed`. */
  close(): Promise<void>;
}

/** Resolves the lock and the policy of `declaration`, and starts nothing. Throws `usage` if either cannot be used. */
export function createToolSet(declaration: Declaration, options: ToolSetOptions): ToolSet {
  const { name } = declaration;
  const policy = findServerPolicy(declaration, options);
  const { lock, maxResultCharacters } = policy;
  const { getConnection, takeRestartReason, close } = createLazyConnection(declaration, options, policy.readLockfile);
  const { listTools, findTool, getListedTool } = createToolCatalog(policy, getConnection);
  const { bindArguments, secrets } = createArgumentBinder(options.search.env);
  const modelCatalogs = new WeakMap<PolicyView, ModelCatalog>();
  const { recordCall, recordRejection } = createCallRecorder(name, options, () => {
    const allSecrets = new Map([...getConnection().server.secrets, ...secrets]);
    return (text) => redact(text, allSecrets);
  });

  function callTool(target: string | ToolDefinition, args: CallArguments, call: CallOptions = {}): Promise<ToolResult> {
    const tool = typeof target === "string" ? target : target.name;
    const recorded: RecordedCall = { tool, input: typeof args === "function" ? undefined : args, _meta: call._meta };
    function buildInput(definition: ToolDefinition): JsonObject {
      recorded.input = (args as Exclude<CallArguments, JsonObject>)(definition);
      return recorded.input as JsonObject;
    }
    const input = typeof args === "function" ? buildInput : args;
    return recordCall(recorded, (activeCall) => runPipeline(target, input, call, activeCall));
  }

  /** The call pipeline. Each policy step is one statement here, in the order in which it applies. */
  async function runPipeline(
    target: string | ToolDefinition,
    args: CallArguments,
    call: CallOptions,
    activeCall: ActiveCall,
  ): Promise<ToolResult> {
    const { skipValidation = false, abortSignal } = call;

    // 1. Lock, filters and overrides: only a listed tool can be called, and only by its listed name.
    const tool = await findTool(target, abortSignal);
    const { upstream } = tool;
    const needsApproval = tool.requireApproval && !call.isApproved;
    const suppliedInput = typeof args === "function" ? args(getVisibleDefinition(tool)) : args;
    const input = needsApproval ? copyInput(suppliedInput, tool.name) : suppliedInput;

    // 2. Bind: bound and hidden arguments are rejected, the bound values are added, and the constraints are enforced.
    const finalArguments = tool.rules ? await bindArguments(tool, input, call.bindingContext) : input;

    // 3. Validate the arguments as they will be sent.
    if (!skipValidation) assertValidArguments(tool, finalArguments, name);

    // 4. Verify the privilege. The getter does so on each use, since an approval can outlast the session.
    const getClient = createVerifyingGetter(tool);

    // 5. Approve. Nobody is asked about a call that the privilege check would reject.
    if (needsApproval) {
      if (lock && tool.privilege) await raceWithAbort(getClient(), abortSignal);
      await requestApproval(call.onApproval, name, tool, finalArguments, abortSignal);
    }

    // 6. Invoke, and 7. validate the output. Every step that can reject without side effects comes before this.
    const pendingResult = invokeTool(withBeforeSend(getClient, call), upstream.name, finalArguments, call, {
      headerSchema: headerSchemas.getOrInsertComputed(upstream.inputSchema, extractHeaderSchema),
      send: requiresTask(upstream) ? sendAsTask : undefined,
      checkOutput: skipValidation ? undefined : getOutputValidator(upstream),
      longNumber: call.longNumber,
      activeCall,
    });

    // 8. Limit the result.
    if (maxResultCharacters === undefined) return pendingResult;
    return pendingResult.then(
      (result) => limitResult(result, maxResultCharacters),
      (error: unknown) => Promise.reject(limitError(error, maxResultCharacters)),
    );
  }

  function createVerifyingGetter({ upstream, privilege }: ToolPolicy): GetClient {
    const { getClient, listSessionTools, server } = getConnection();
    // A server may repeat a bound value in an error or on stderr.
    for (const [secret, placeholder] of secrets) server.secrets.set(secret, placeholder);
    return lock && privilege ? withPrivilegeCheck(getClient, upstream.name, privilege, listSessionTools) : getClient;
  }

  return {
    name,
    lock,
    policySources: policy.sources,
    maxResultCharacters,
    list: async (abortSignal) => (await listTools(abortSignal)).catalog,
    filter: (catalog) => getPolicyView(catalog, policy).catalog,
    listForModel: async () =>
      modelCatalogs.getOrInsertComputed(await listTools(), (view) => createModelCatalog(view, declaration, lock)),
    find: async (toolName, abortSignal) => getVisibleDefinition(await findTool(toolName, abortSignal)),
    requiresApproval: (tool) => getListedTool(tool)?.requireApproval ?? true,
    call: callTool,
    recordRejection,
    getConnection,
    takeRestartReason,
    close,
    [Symbol.asyncDispose]: close,
  };
}

// `beforeSend` follows the handshake, because no tool can have run until the server has started.
function withBeforeSend(getClient: GetClient, { beforeSend }: CallOptions): GetClient {
  if (!beforeSend) return getClient;
  return async () => {
    const client = await getClient();
    await beforeSend();
    return client;
  };
}
