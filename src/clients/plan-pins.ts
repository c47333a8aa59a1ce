import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Declaration, ServerEntry } from "../config/declaration.ts";
import { extractSecrets } from "../config/extract-secrets.ts";
import { LOCK_FILE } from "../config/file-names.ts";
import { POLICY_KEYS } from "../config/policy/policy.ts";
import { getDeclaration, getVendorDirectory, type Project } from "../config/project.ts";
import { fillTemplate, mapTemplates } from "../config/template.ts";
import { toCanonicalJson } from "../runtime/core/canonical-json.ts";
import { CLIENT_CWD_VARIABLE, type ClientServer } from "./read-server.ts";

const CONNECTION_KEYS = ["command", "args", "env", "cwd", "envFile", "url", "headers", "type", "oauth", "omitIfEmpty"];
const RESTRICTION_KEYS = ["includeTools", "excludeTools", ...POLICY_KEYS];
const CLIENT_CWD = new RegExp(`\\$\\{${CLIENT_CWD_VARIABLE}:-[^}]*\\}`);
const DEFAULT_TIMEOUT_SECONDS = 60;

/** An entry of `mcpin.json`, and the clients' entries that declare its server. */
export interface PlannedPin {
  projectFile: string;
  name: string;
  /** Without secrets. */
  entry: ServerEntry;
  servers: [ClientServer, ...ClientServer[]];
  /** The entry that `mcpin.json` already has for this server. */
  declaration: Declaration | undefined;
  isPinned: boolean;
}

/** Gives each distinct server among `servers` one entry in `project`. An existing entry keeps its name and its policy. */
export function planPins(servers: readonly ClientServer[], project: Project): PlannedPin[] {
  const declarations = Object.keys(project.entries).map((name) => getDeclaration(project, name));
  const declarationsByKey = Map.groupBy(declarations, ({ entry }) => getConnectionKey(entry));
  const usedNames = new Set(declarations.map(({ name }) => name.toLowerCase()));
  const pinsByKey = new Map<string, PlannedPin[]>();
  const pins: PlannedPin[] = [];
  for (const server of servers) {
    const key = getConnectionKey(server.entry);
    const declaration = findDeclaration(server, declarationsByKey.get(key) ?? []);
    const similarPins = pinsByKey.getOrInsert(key, []);
    const pin = similarPins.find((other) =>
      declaration ? other.declaration === declaration : isSameServer(other.servers[0].entry, server.entry),
    );
    if (pin) {
      pin.servers.push(server);
      continue;
    }
    const name = declaration?.name ?? chooseName(server, usedNames);
    usedNames.add(name.toLowerCase());
    const entry = declaration?.entry ?? extractSecrets(server.entry, name).entry;
    const { vendor } = declaration ?? {};
    const isPinned =
      !!declaration && !!vendor && existsSync(join(getVendorDirectory({ ...declaration, vendor }), LOCK_FILE));
    const newPin: PlannedPin = { projectFile: project.file, name, entry, servers: [server], declaration, isPinned };
    pins.push(newPin);
    similarPins.push(newPin);
  }
  return pins.map((pin) => (pin.declaration ? pin : { ...pin, entry: mergeTimeouts(pin) }));
}

/** A key that is equal for the same connection under any server name, so that only such entries need a comparison. */
function getConnectionKey(entry: ServerEntry): string {
  return fillTemplate(toCanonicalJson(selectFields(extractSecrets(entry, "").entry, CONNECTION_KEYS)), () => "\0");
}

// An entry that the user has since restricted in `mcpin.json` is still the pin of an unrestricted server.
function findDeclaration({ name, entry }: ClientServer, declarations: readonly Declaration[]): Declaration | undefined {
  const matching = declarations
    .filter((declaration) => isSameConnection(declaration.entry, entry, declaration.name))
    .toSorted((left, right) => Number(right.name === name) - Number(left.name === name));
  const findMatch = (keys: readonly string[]): Declaration | undefined =>
    matching.find((declaration) => hasEqualFields(declaration.entry, entry, keys));
  return findMatch(RESTRICTION_KEYS) ?? findMatch(Object.keys(selectFields(entry, RESTRICTION_KEYS)));
}

function isSameServer(left: ServerEntry, right: ServerEntry): boolean {
  return isSameConnection(extractSecrets(left, "").entry, right, "") && hasEqualFields(left, right, RESTRICTION_KEYS);
}

function hasEqualFields(left: ServerEntry, right: ServerEntry, keys: readonly string[]): boolean {
  return isDeepStrictEqual(selectFields(left, keys), selectFields(right, keys));
}

/** The fields `keys` as JSON stores them, without the directory in which `import` ran. */
function selectFields(entry: ServerEntry, keys: readonly string[]): object {
  const fields = Object.entries(mapTemplates(entry, (text) => text.replace(CLIENT_CWD, "\0")));
  return JSON.parse(JSON.stringify(Object.fromEntries(fields.filter(([key]) => keys.includes(key)))));
}

/** Whether `candidate` is `pinned`, once its secrets are passed as the variables of the server `name`. */
function isSameConnection(pinned: ServerEntry, candidate: ServerEntry, name: string): boolean {
  const [expected, actual] = [extractSecrets(pinned, name), extractSecrets(candidate, name)];
  // A literal that the user wrote into `mcpin.json` is not read from the client's variable.
  const hasSameLiterals = [...expected.values].every(([variable, value]) => actual.values.get(variable) === value);
  return hasSameLiterals && hasEqualFields(expected.entry, actual.entry, CONNECTION_KEYS);
}

function chooseName({ name, scope }: ClientServer, usedNames: ReadonlySet<string>): string {
  const baseName =
    name
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[_.-]+|-$/g, "")
      .slice(0, 40) || "server";
  // Names become directories, and a file system may ignore case.
  const isAvailable = (candidate: string): boolean => !usedNames.has(candidate.toLowerCase());
  let candidate = isAvailable(baseName) ? baseName : `${baseName}-${scope.client.id}`;
  for (let suffix = 2; !isAvailable(candidate); suffix++) candidate = `${baseName}-${scope.client.id}-${suffix}`;
  return candidate;
}

// Each client still applies its own timeouts, so the pin's must be no shorter than any of them.
function mergeTimeouts({ entry, servers }: PlannedPin): ServerEntry {
  const getLongestTimeout = (key: "timeoutSeconds" | "startupTimeoutSeconds"): number | undefined => {
    const seconds = Math.max(...servers.map((server) => server.entry[key] ?? 0));
    return seconds > DEFAULT_TIMEOUT_SECONDS ? seconds : undefined;
  };
  return {
    ...entry,
    timeoutSeconds: getLongestTimeout("timeoutSeconds"),
    startupTimeoutSeconds: getLongestTimeout("startupTimeoutSeconds"),
  };
}
