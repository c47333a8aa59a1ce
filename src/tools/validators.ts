import type { ToolDefinition } from "../catalog/catalog.ts";
import { closeRootSchema, readInputSchema } from "../catalog/input-schema.ts";
import { normalizeSchema } from "../json-schema/normalize-schema.ts";
import { describeError } from "../runtime/errors.ts";
import { compileValidator, type Validate } from "../runtime/schema/validate.ts";

const validators = {
  exact: new WeakMap<ToolDefinition, Validate>(),
  closed: new WeakMap<ToolDefinition, Validate>(),
  output: new WeakMap<ToolDefinition, Validate>(),
};

/** Describes the issues of `args`, or of an invalid input schema. The mode `closed` rejects undeclared root arguments. */
export function validateArguments(tool: ToolDefinition, args: unknown, mode: "exact" | "closed"): string | undefined {
  try {
    const validate = validators[mode].getOrInsertComputed(tool, () =>
      compileValidator(mode === "closed" ? closeRootSchema(readInputSchema(tool)) : readInputSchema(tool)),
    );
    return validate(args);
  } catch (error) {
    return `the tool's input schema cannot be checked, because ${describeError(error)}`;
  }
}

/** The validator of a tool's structured results. Returns `undefined` for an invalid output schema, which blocks no call. */
export function getOutputValidator(tool: ToolDefinition): Validate | undefined {
  const { outputSchema } = tool;
  try {
    return (
      outputSchema && validators.output.getOrInsertComputed(tool, () => compileValidator(normalizeSchema(outputSchema)))
    );
  } catch {
    return undefined;
  }
}
