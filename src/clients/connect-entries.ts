import { isDeepStrictEqual } from "node:util";
import { extractSecrets } from "../config/extract-secrets.ts";
import { listVariables } from "../config/template.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { type Document, isolateValue, readMembers, updateValue } from "./edit/document.ts";
import type { Launcher } from "./launcher.ts";
import { CLIENT_CWD_VARIABLE, type ClientServer } from "./read-server.ts";
import type { Scope } from "./scopes.ts";
import { formatCommand, type ServeCommand, splitFields } from "./serve-fields.ts";
import { createConcurrentChangeError } from "./write-client-file.ts";

/** Matches the name of an entry that `--combine` wrote. */
export const COMBINED_NAME: RegExp = /^mcpin(?:-user|-local)?(?:-\d+)?$/;

/** A client's server, and the name under which `mcpin.json` pins it. */
export interface PinnedServer extends ClientServer {
  pinName: string;
}

/** An entry that runs `mcpin serve` in place of `servers`. */
export interface Rewrite {
  name: string;
  servers: PinnedServer[];
  command: ServeCommand;
}

/** One rewrite for each of `servers`, which are in one scope. */
export function planRewrites(servers: readonly PinnedServer[], launcher: Launcher): Rewrite[] {
  return servers.map((server) => ({
    name: server.name,
    servers: [server],
    command: createCommand([server], launcher),
  }));
}

/** One rewrite for all of `servers`, except for those that would lose a setting or a variable's value. */
export function planCombinedRewrites(
  servers: readonly PinnedServer[],
  launcher: Launcher,
  scope: Scope,
  document: Document,
): Rewrite[] {
  const combined: PinnedServer[] = [];
  for (const server of servers) if (canCombine(server, combined)) combined.push(server);
  const separate = planRewrites(
    servers.filter((server) => !combined.includes(server)),
    launcher,
  );
  if (combined.length === 0) return separate;
  // A client merges its scopes by name, so each scope needs its own.
  const baseName = scope.kind === "project" ? "mcpin" : `mcpin-${scope.kind}`;
  const entries = readMembers(document, scope.keyPath);
  let name = baseName;
  for (let suffix = 2; entries.has(name); suffix++) name = `${baseName}-${suffix}`;
  return [{ name, servers: combined, command: createCommand(combined, launcher) }, ...separate];
}

/** Applies `rewrites`. Throws `write_failed` if one of their entries has changed since it was reviewed. */
export function applyRewrites(document: Document, scope: Scope, rewrites: readonly Rewrite[]): Document {
  const [isolated, reinsertValue] = isolateValue(document, scope.keyPath);
  return reinsertValue(rewrites.reduce((edited, rewrite) => applyRewrite(edited, scope, rewrite), isolated));
}

function applyRewrite(document: Document, scope: Scope, { name, servers, command }: Rewrite): Document {
  const entries = readMembers(document, scope.keyPath);
  if (servers.some((server) => !isDeepStrictEqual(entries.get(server.name), server.raw)))
    throw createConcurrentChangeError(document.path);
  const raw = (entries.get(name) ?? {}) as JsonObject;
  const hasType = servers.some((server) => "type" in server.raw);
  const fields = {
    ...(hasType && { type: "stdio" }),
    ...formatCommand(command, scope),
    ...splitFields(raw, scope).settings,
  };
  return servers
    .filter((server) => server.name !== name)
    .reduce(
      (edited, server) => updateValue(edited, [...scope.keyPath, server.name], undefined),
      updateValue(document, [...scope.keyPath, name], fields),
    );
}

function canCombine(server: PinnedServer, combined: readonly PinnedServer[]): boolean {
  const { raw, scope, entry, pinName } = server;
  const hasSettings = Object.keys(splitFields(raw, scope).settings).some((key) => !/^(?:en|dis)abled$/.test(key));
  const env = getClientEnv(server);
  const isCompatible = (other: PinnedServer): boolean =>
    other.pinName !== pinName &&
    Object.entries(getClientEnv(other)).every(([key, value]) => (env[key] ?? value) === value);
  return !hasSettings && !entry.includeTools && !entry.excludeTools && combined.every(isCompatible);
}

function createCommand(servers: readonly PinnedServer[], launcher: Launcher): ServeCommand {
  const forwardedVariables = servers
    .filter(({ scope }) => scope.client.id === "codex")
    .flatMap(({ entry }) => listVariables(entry).map(({ name }) => name))
    .filter((name) => name !== CLIENT_CWD_VARIABLE);
  return {
    argv: [...launcher.argv, ...servers.map(({ pinName }) => pinName)],
    env: Object.assign({}, launcher.env, ...servers.map(getClientEnv)),
    forwardedVariables: [...new Set(forwardedVariables)],
  };
}

function getClientEnv({ entry, pinName, expressions }: PinnedServer): Record<string, string> {
  return Object.fromEntries([...extractSecrets(entry, pinName).values, ...expressions]);
}
