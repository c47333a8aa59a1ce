import { basename, isAbsolute } from "node:path";
import type { Environment } from "../runtime/core/environment.ts";
import { matchesGlob } from "../text/glob.ts";
import type { Declaration } from "./declaration.ts";
import { resolveArgument } from "./identity/paths.ts";
import { createServerIdentity, PLACEHOLDER, SECRET_PLACEHOLDER, type ServerIdentity } from "./server-identity.ts";
import { findVariable, getDirectoryVariable, getUserHome } from "./variables.ts";

const MAX_LISTED_ARGUMENTS = 5;

/** `variant` is the same package, script, image or endpoint with other arguments. */
export type ServerRelation = "same" | "variant" | "unrelated";

const unexpandedIdentities = new WeakMap<Declaration, ServerIdentity>();

/**
 * Compares two declarations, disregarding inlined variables and secrets, the spelling of paths, and package versions.
 * After the program or the host, a variable in `pinned` matches any value, because the lock applies whatever its value.
 */
export function compareServers(pinned: Declaration, candidate: Declaration, env: Environment): ServerRelation {
  if (serializeInvocation(pinned) === serializeInvocation(candidate)) return "same";
  const pinnedIdentity = getUnexpandedIdentity(pinned);
  const candidateIdentity = getUnexpandedIdentity(candidate);
  if (compareIdentities(pinnedIdentity, candidateIdentity, env) === "same") return "same";
  // Expansion cannot make two different literal programs or hosts equal, so no `.env` is read for them.
  const areLiteral = hasLiteralProgram(pinnedIdentity) && hasLiteralProgram(candidateIdentity);
  if (areLiteral && !isSameProgram(pinnedIdentity, candidateIdentity, env)) return "unrelated";
  const expandedCandidate = createExpandedIdentity(candidate, env);
  const relations = [pinnedIdentity, createExpandedIdentity(pinned, env)].map((identity) =>
    compareIdentities(identity, expandedCandidate, env),
  );
  return relations.includes("same") ? "same" : relations.includes("variant") ? "variant" : "unrelated";
}

/** Describes how the arguments of a `variant` differ. Variables are not expanded, and secrets are redacted. */
export function describeDifference(pinned: Declaration, candidate: Declaration, env: Environment): string {
  const pinnedIdentity = getUnexpandedIdentity(pinned);
  const candidateIdentity = getUnexpandedIdentity(candidate);
  const matches = createArgumentMatcher(pinnedIdentity, candidateIdentity, env);
  const added = [...candidateIdentity.args];
  const omitted = pinnedIdentity.args.filter((expected) => {
    const index = added.includes(expected) ? added.indexOf(expected) : added.findIndex((arg) => matches(expected, arg));
    if (index !== -1) added.splice(index, 1);
    return index === -1;
  });
  const differences = [
    ...(added.length > 0 ? [`adds ${formatArguments(added)}`] : []),
    ...(omitted.length > 0 ? [`omits ${formatArguments(omitted)}`] : []),
  ];
  return differences.join(" and ") || "changes the order of the arguments";
}

// These are all the inputs of an identity.
function serializeInvocation({ entry, root }: Declaration): string {
  return JSON.stringify("url" in entry ? [root, entry.url] : [root, entry.command, entry.args, entry.cwd]);
}

function formatArguments(args: string[]): string {
  const formatPlaceholder = (placeholder: string): string =>
    placeholder === SECRET_PLACEHOLDER ? "***" : `\${${placeholder.slice(1, -1).toUpperCase()}}`;
  const listed = args
    .slice(0, MAX_LISTED_ARGUMENTS)
    .map((arg) => JSON.stringify(arg.replace(PLACEHOLDER, formatPlaceholder)));
  return listed.join(" ") + (args.length > listed.length ? ` and ${args.length - listed.length} more` : "");
}

function compareIdentities(pinned: ServerIdentity, candidate: ServerIdentity, env: Environment): ServerRelation {
  if (!isSameProgram(pinned, candidate, env)) return "unrelated";
  if (!matchesEach(pinned.program.slice(1), candidate.program.slice(1), matchesTemplate)) return "unrelated";
  if (matchesEach(pinned.args, candidate.args, createArgumentMatcher(pinned, candidate, env))) return "same";
  // An unset variable, such as `${NODE}`, may be a launcher.
  return hasLiteralProgram(pinned) ? "variant" : "unrelated";
}

function isSameProgram(pinned: ServerIdentity, candidate: ServerIdentity, env: Environment): boolean {
  const [[expected = ""], [actual = ""]] = [pinned.program, candidate.program];
  if (expected === actual) return true;
  // A bare command is looked up on PATH, and may resolve to the other declaration's absolute path.
  if (isAbsolute(expected) !== isAbsolute(actual))
    return expected === basename(actual) || actual === basename(expected);
  const home = getUserHome(env);
  return (
    isAbsolute(expected) && resolveArgument(expected, pinned.cwd, home) === resolveArgument(actual, candidate.cwd, home)
  );
}

// Any argument may be a path, as `data` is. Links are resolved on each comparison, since they can change.
function createArgumentMatcher(
  pinned: ServerIdentity,
  candidate: ServerIdentity,
  env: Environment,
): (expected: string, actual: string) => boolean {
  return (expected, actual) =>
    matchesTemplate(expected, actual) ||
    resolveArgument(expected, pinned.cwd, getUserHome(env)) ===
      resolveArgument(actual, candidate.cwd, getUserHome(env));
}

function matchesEach(
  expected: string[],
  actual: string[],
  matches: (expected: string, actual: string) => boolean,
): boolean {
  return expected.length === actual.length && expected.every((token, index) => matches(token, actual[index] as string));
}

function matchesTemplate(expected: string, actual: string): boolean {
  if (expected === actual) return true;
  const glob = expected.replace(PLACEHOLDER, "*");
  return glob !== expected && matchesGlob(actual, glob);
}

function hasLiteralProgram({ program: [program = ""] }: ServerIdentity): boolean {
  return program.search(PLACEHOLDER) === -1;
}

function getUnexpandedIdentity(declaration: Declaration): ServerIdentity {
  return unexpandedIdentities.getOrInsertComputed(declaration, ({ entry, root }) =>
    createServerIdentity(entry, root, ({ name }) => (name === "workspaceFolder" ? root : undefined)),
  );
}

function createExpandedIdentity(declaration: Declaration, env: Environment): ServerIdentity {
  return createServerIdentity(
    declaration.entry,
    declaration.root,
    ({ name, fallback }) =>
      getDirectoryVariable(name, declaration, env) ?? (findVariable(name, declaration, env) || fallback),
  );
}
