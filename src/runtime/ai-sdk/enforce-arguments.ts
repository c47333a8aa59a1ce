import { raceWithAbort } from "../core/abort.ts";
import { decodeBigNumbers } from "../core/big-numbers.ts";
import type { ReadVariable } from "../core/environment.ts";
import { type JsonObject, omitKeys } from "../core/json.ts";
import { redact, type Secrets } from "../core/secrets.ts";
import { isMcpinError, redactError } from "../errors.ts";
import { recordIfRejected } from "../instrumentation/vendored-rejections.ts";
import {
  type ArgumentRules,
  applyArgumentRules,
  createArgumentsError,
  findRejectedArgument,
} from "../policy/argument-rules.ts";
import { createEnvironmentReader } from "../session/environment-reader.ts";
import type { GetClient, RequestOptions } from "../session/request.ts";
import { sessionStates } from "../session/session.ts";
import { type BindableTool, wrapInputHooks } from "./bind-arguments.ts";
import { CALL_POLICY } from "./define-tool.ts";
import { createVisibleSource } from "./policy-schema.ts";
import { createInputSchema, getSchemaSource } from "./tool-schema.ts";

/** Computes a bound value from the connection's variables. */
export type BoundVariables = (env: ReadVariable) => unknown;

/** Returns a copy of a tool that applies `bind`, `hide` and `constraints`, to a model's calls and to direct ones. */
export function enforceArguments(
  definition: object,
  getClient: GetClient,
  rules: ArgumentRules,
  bind: JsonObject,
): object {
  const tool = definition as BindableTool & { metadata?: JsonObject };
  const { clientName, toolName } = tool.metadata ?? {};
  const name = String(toolName ?? "tool");
  const fullSchema = getSchemaSource(tool.inputSchema);
  const boundNames = Object.keys(bind);
  const readsVariables = Object.values(bind).some((value) => typeof value === "function");
  // A connection redacts the variables that it reads. These are the ones that were read for an injected client.
  const secrets: Secrets = new Map();

  async function findVariableReader(input: unknown, options?: RequestOptions): Promise<ReadVariable | undefined> {
    // A call that will be rejected starts no server.
    if (!readsVariables || findRejectedArgument(input, rules)) return undefined;
    const state = sessionStates.get(await raceWithAbort(getClient(), options?.abortSignal));
    return state?.readVariable ?? createEnvironmentReader(String(clientName), undefined, secrets);
  }

  async function resolveCall(input: unknown, options: unknown): Promise<{ input: unknown; boundValues: JsonObject }> {
    const env = await findVariableReader(input, options as RequestOptions | undefined);
    const args = await applyArgumentRules(name, input, rules, bind, env);
    const boundValues = Object.fromEntries(boundNames.map((argument) => [argument, args[argument]]));
    const checkedArguments = { ...args, ...(decodeBigNumbers(boundValues, toSafeNumber) as JsonObject) };
    let result = await fullSchema.validate(checkedArguments);
    // The user may have deleted a bound argument from the schema.
    const deletedNames = (result.success ? [] : (result.error.issues ?? []))
      .flatMap((issue) => (issue.code === "unrecognized_keys" && issue.path.length === 0 ? issue.keys : []))
      .filter((argument) => boundNames.includes(argument));
    if (deletedNames.length > 0) result = await fullSchema.validate(omitKeys(checkedArguments, deletedNames));
    if (!result.success) throw createArgumentsError(name, result.error.message);
    return { input: { ...(result.value as JsonObject), ...boundValues }, boundValues };
  }

  async function execute(modelInput: unknown, options: object | undefined): Promise<unknown> {
    const { input, boundValues } = await recordIfRejected(tool, resolveCall(modelInput, options));
    // An edited `execute` may have renamed or replaced an argument since the first check.
    const finalizeArguments = (editedInput: JsonObject): Promise<JsonObject> =>
      applyArgumentRules(name, editedInput, { constraints: rules.constraints, allow: rules.allow }, boundValues);
    return tool.execute(input, { ...options, [CALL_POLICY]: { toolName, finalizeArguments } });
  }

  return {
    ...tool,
    ...wrapInputHooks(tool, rules.reject ?? [], async (input, options) => (await resolveCall(input, options)).input),
    inputSchema: createInputSchema(createVisibleSource(fullSchema, rules, boundNames)),
    execute: (input: unknown, options: object | undefined) =>
      execute(input, options).catch((error: unknown) => {
        throw isMcpinError(error) && secrets.size > 0 ? redactError(error, (text) => redact(text, secrets)) : error;
      }),
  };
}

// Zod rejects an integer beyond 2^53, which a bound ID may be. The server receives the exact digits.
function toSafeNumber(literal: string): number {
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number(literal), Number.MAX_SAFE_INTEGER));
}
