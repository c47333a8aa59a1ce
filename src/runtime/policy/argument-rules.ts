import { applyBindings } from "../call/bindings.ts";
import { decodeBigNumbers } from "../core/big-numbers.ts";
import { isJsonObject, type JsonObject, mapLeaves } from "../core/json.ts";
import { McpinError } from "../errors.ts";
import { compileValidator, type Validate } from "../schema/validate.ts";

/** What a policy requires of one tool's arguments, apart from the bound values. It is plain JSON. */
export interface ArgumentRules {
  /** The arguments that a caller may not supply: the bound and the hidden ones. */
  reject?: readonly string[] | undefined;
  /** For each constrained argument, `{ type, allOf }`: its pinned types, and the constraints, which have no references. */
  constraints?: Readonly<JsonObject> | undefined;
  /** The tool's other arguments whose names differ from one of those only in case or separators. */
  allow?: readonly string[] | undefined;
}

interface CompiledRules {
  constrainedNames: string[];
  /** The normalized names that only a constrained or allowed argument may have. */
  protectedNames: Set<string>;
  validateConstraints: Validate;
}

const compiledRules = new WeakMap<ArgumentRules, CompiledRules>();

/**
 * Returns a copy of `input` with the bound values, after checking it against `rules`.
 * @param tool The tool's name, for the error message.
 * @param bindings A value, or a function of `context`, for each bound argument.
 * @throws {McpinError} `policy_violation` if `input` supplies a rejected argument or violates a constraint.
 */
export async function applyArgumentRules(
  tool: string,
  input: unknown,
  rules: ArgumentRules,
  bindings: JsonObject = {},
  context?: unknown,
): Promise<JsonObject> {
  const suppliedIssue = findRejectedArgument(input, rules);
  if (suppliedIssue) throw createViolationError(tool, suppliedIssue);
  const args = Object.values(bindings).every(isPrimitiveConstant)
    ? { ...(input as JsonObject), ...bindings }
    : await applyBindings(input, bindings, context);
  const constraintIssue = findConstraintIssue(args, rules);
  if (constraintIssue) throw createViolationError(tool, constraintIssue);
  return args;
}

/** Describes the first key of `input` that a server could read as a bound, hidden or constrained argument. */
export function findRejectedArgument(input: unknown, rules: ArgumentRules): string | undefined {
  if (!isJsonObject(input)) return "expected an object";
  const { reject = [], constraints = {}, allow = [] } = rules;
  const { protectedNames } = compileRules(rules);
  // A `toJSON` function would replace the checked arguments.
  const key = Object.keys(input).find(
    (name) =>
      reject.includes(name) ||
      typeof input[name] === "function" ||
      (!Object.hasOwn(constraints, name) && !allow.includes(name) && protectedNames.has(normalizeArgumentName(name))),
  );
  return key === undefined ? undefined : `Unrecognized key: ${JSON.stringify(key)}`;
}

/** Describes how `args` violates the constraints. Unlike upstream's schema, they leave nothing for the server to decide. */
export function findConstraintIssue(args: JsonObject, rules: ArgumentRules): string | undefined {
  if (!rules.constraints) return undefined;
  const { constrainedNames, validateConstraints } = compileRules(rules);
  const inexactName = constrainedNames.find((name) => Object.hasOwn(args, name) && hasBigNumber(args[name]));
  if (inexactName !== undefined)
    return `${inexactName} has a number with too many digits to check against its constraint`;
  return validateConstraints(args);
}

/** Some servers match names without regard to case and separators, and C parsers end a name at a NUL. */
export function normalizeArgumentName(name: string): string {
  if (name === "__proto__") return name;
  return name
    .toUpperCase()
    .toLowerCase()
    .replace(/[-_]|\0[\s\S]*/g, "");
}

export function createArgumentsError(tool: string, issue: string, server?: string): McpinError {
  const message = `The arguments for "${tool}" are not valid, so nothing was sent: ${issue}`;
  // The message may go to a model, and providers reject a lone surrogate.
  return new McpinError("invalid_arguments", message.toWellFormed(), { server, tool });
}

function compileRules(rules: ArgumentRules): CompiledRules {
  const cached = compiledRules.get(rules);
  if (cached) return cached;
  const { reject = [], constraints = {} } = rules;
  const constrainedNames = Object.keys(constraints);
  const compiled = {
    constrainedNames,
    // A JavaScript server may inherit arguments from `__proto__`.
    protectedNames: new Set([...reject, ...constrainedNames, "__proto__"].map(normalizeArgumentName)),
    validateConstraints: compileValidator({ properties: constraints }, { rejectUndecided: true }),
  };
  compiledRules.set(rules, compiled);
  return compiled;
}

function createViolationError(tool: string, issue: string): McpinError {
  return new McpinError("policy_violation", createArgumentsError(tool, issue).message, { tool });
}

function isPrimitiveConstant(binding: unknown): boolean {
  return typeof binding === "string" || typeof binding === "number" || typeof binding === "boolean";
}

function hasBigNumber(value: unknown): boolean {
  return mapLeaves(value, replaceInexactNumber) !== value || decodeBigNumbers(value) !== value;
}

function replaceInexactNumber(leaf: unknown): unknown {
  const isInexact =
    typeof leaf === "bigint" ? !Number.isSafeInteger(Number(leaf)) : typeof leaf === "number" && !Number.isFinite(leaf);
  return isInexact ? null : leaf;
}
