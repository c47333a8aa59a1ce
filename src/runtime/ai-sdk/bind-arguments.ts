import type { FlexibleSchema } from "ai";
import type { z } from "zod";
import { applyBindings, type Binding, findSuppliedBoundArgument, hideArguments } from "../call/bindings.ts";
import { isJsonObject, type JsonObject, omitKeys } from "../core/json.ts";
import { McpinError } from "../errors.ts";
import { recordIfRejected, registerInputSchema } from "../instrumentation/vendored-rejections.ts";
import {
  createInputSchema,
  createValidationFailure,
  getSchemaSource,
  mapMaybePromise,
  type SchemaSource,
} from "./tool-schema.ts";

// An open object's index signature would make every name a declared one.
type DeclaredProperties<Input> = { [Key in keyof Input as string extends Key ? never : Key]: Input[Key] };
type ArgumentName<Input> = Input extends unknown ? keyof DeclaredProperties<Input> : never;
type ArgumentValue<Input, Name> = Input extends unknown
  ? DeclaredProperties<Input>[Name & keyof DeclaredProperties<Input>]
  : never;
type Defined<Value> = unknown extends Value ? NonNullable<unknown> | null : Exclude<Value, undefined>;

/** A binding for each of `Names`. A name that `Input` does not declare is a type error. */
export type Bindings<Input, Names extends string, Options> = {
  [Name in Names]: Name extends ArgumentName<Input>
    ? Binding<Defined<ArgumentValue<Input, Name>>, Options>
    : { "the tool has no argument of this name": never };
};

/** `Input` without the bound arguments. Unlike `Omit`, it preserves the declared keys of an open object. */
export type Unbound<Input, Names extends string> = {
  [Key in keyof Input as Key extends Names ? never : Key]: Input[Key];
};

/** The input type of a tool whose policy binds or hides `Removed`. */
export type VisibleInput<Input, Removed extends string> = [Removed] extends [never] ? Input : Unbound<Input, Removed>;

export interface BindableTool {
  inputSchema: FlexibleSchema<unknown>;
  inputExamples?: { input: JsonObject }[];
  needsApproval?: boolean | ((input: unknown, options: unknown) => unknown);
  onInputAvailable?: (options: { input: unknown }) => unknown;
  execute(input: unknown, options: unknown): unknown;
}

/** Implements `bindArguments`, whose types depend on the AI SDK version. */
export function bindTool(definition: object, bindings: JsonObject): unknown {
  const tool = definition as BindableTool;
  const boundNames = Object.keys(bindings);
  const fullSchema = getSchemaSource(tool.inputSchema);

  async function resolveInput(modelInput: unknown, options: unknown): Promise<unknown> {
    const result = await fullSchema.validate(await applyBindings(modelInput, bindings, options));
    if (result.success) return result.value;
    const message = `The arguments are not valid, so nothing was sent:\n${result.error.message}`;
    throw new McpinError("invalid_arguments", message);
  }

  return registerInputSchema({
    ...tool,
    ...wrapInputHooks(tool, boundNames, resolveInput),
    inputSchema: createInputSchema(omitArguments(fullSchema, boundNames)),
    execute: async (input: unknown, options: unknown) =>
      tool.execute(await recordIfRejected(tool, resolveInput(input, options)), options),
  });
}

/** The members of `tool` besides `execute` that concern its input, for a copy that lacks `removedNames`. */
export function wrapInputHooks(
  { inputExamples, needsApproval, onInputAvailable }: BindableTool,
  removedNames: readonly string[],
  resolveInput: (modelInput: unknown, options: unknown) => Promise<unknown>,
): Partial<BindableTool> {
  // Invalid arguments fail in `execute`, whose error the model receives. An error from a hook would end the run.
  return {
    ...(inputExamples && {
      inputExamples: inputExamples.map(({ input }) => ({ input: omitKeys(input, removedNames) })),
    }),
    ...(typeof needsApproval === "function" && {
      needsApproval: (modelInput: unknown, options: unknown) =>
        resolveInput(modelInput, options).then(
          (input) => needsApproval(input, options),
          () => true,
        ),
    }),
    ...(onInputAvailable && {
      onInputAvailable: (options: { input: unknown }) =>
        resolveInput(options.input, options).then(
          (input) => onInputAvailable({ ...options, input }),
          () => undefined,
        ),
    }),
  };
}

/** Validation precedes binding, so it reports only issues that no bound value can resolve, and does not transform. */
export function omitArguments(fullSchema: SchemaSource, boundNames: string[]): SchemaSource {
  const isUnboundPath = ([name]: PropertyKey[]): boolean => name !== undefined && !boundNames.includes(String(name));
  const isIndependentIssue = ({ code, path }: z.core.$ZodIssue): boolean =>
    code === "unrecognized_keys" ? path.length === 0 || isUnboundPath(path) : code !== "custom" && isUnboundPath(path);

  return {
    getJsonSchema: () => mapMaybePromise(fullSchema.getJsonSchema(), (schema) => hideArguments(schema, boundNames)),
    validate(value, preferSync) {
      const message = isJsonObject(value)
        ? findSuppliedBoundArgument(value, boundNames)
        : "Invalid input: expected object";
      if (message) return createValidationFailure([{ code: "unrecognized_keys", keys: [], path: [], message }]);
      return mapMaybePromise(fullSchema.validate(value, preferSync), (result) => {
        const issues = result.success ? [] : (result.error.issues ?? []).filter(isIndependentIssue);
        return issues.length > 0 ? createValidationFailure(issues) : { success: true, value };
      });
    },
  };
}
