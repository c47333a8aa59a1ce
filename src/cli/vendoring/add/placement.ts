import { isAbsolute, resolve } from "node:path";
import type { Declaration, ServerEntry } from "../../../config/declaration.ts";
import { extractSecrets } from "../../../config/extract-secrets.ts";
import {
  getDeclaration,
  listVendoredServers,
  type Project,
  type VendoredDeclaration,
} from "../../../config/project.ts";
import { getServerIdentity, toLockedServer } from "../../../config/server-identity.ts";
import type { RuntimeMode, VendorSettings } from "../../../config/vendor-settings.ts";
import type { Lock } from "../../../lock/lock.ts";
import { McpinError } from "../../../runtime/errors.ts";
import { httpEndpoint } from "../../../runtime/http.ts";
import { quoteShellArgument } from "../../../text/visible-text.ts";
import { getDefaultRuntimeMode } from "../../../vendor/runtime-mode.ts";
import {
  deriveNameFromCommand,
  deriveNamesFromName,
  deriveNamesFromScriptPath,
  deriveNamesFromUrl,
  type ServerNames,
} from "../../../vendor/server-names.ts";
import { toPortablePath } from "../../portable-path.ts";
import type { RequestedServer } from "./request.ts";

export interface PlacementOptions {
  name?: string | undefined;
  out?: string | undefined;
  lockOnly?: boolean | undefined;
  /** Default: as before, or `true` for a new server. */
  packageLock?: boolean | undefined;
  runtime?: RuntimeMode | undefined;
  naming?: Lock["naming"];
}

export interface VendorPlacement {
  /** As `mcpin.json` will store it, without secrets. */
  server: VendoredDeclaration;
  export: string;
  /** The secrets that were extracted, by the variable that replaces each. */
  variables: Map<string, string>;
}

/** Decides a requested server's name and directory, or finds those that it already has. */
export function placeServer(
  requested: RequestedServer,
  options: PlacementOptions,
  project: Project,
  cwd: string,
): VendorPlacement {
  const isRequested = (other: Declaration): boolean =>
    getIdentity(other.entry, other.name) === getIdentity(requested.entry, other.name);
  const isAvailable = (name: string): boolean =>
    !Object.hasOwn(project.entries, name) || isRequested(getDeclaration(project, name));
  const names = chooseNames(requested, options);
  const explicitName = options.name ?? requested.configured?.name;
  const name =
    explicitName ??
    listVendoredServers(project).find(isRequested)?.name ??
    [names.name, names.directory.replaceAll("/", "-")].find(isAvailable) ??
    names.name;
  if (!isAvailable(name)) {
    throw new McpinError(
      "duplicate_name",
      `"${name}" is already another server in ${project.file}, so it was not changed. Choose another --name. To change its command or URL, edit that file and run: mcpin update ${quoteShellArgument(name)}`,
    );
  }

  const existing = Object.hasOwn(project.entries, name) ? getDeclaration(project, name) : undefined;
  const out =
    options.out === undefined
      ? (existing?.vendor?.out ?? "mcps")
      : toPortablePath(project.root, resolve(cwd, options.out)) || ".";
  if (existing?.vendor && out !== existing.vendor.out) {
    throw new McpinError(
      "path_conflict",
      `"${name}" is already vendored in ${existing.vendor.out}. To move it, run \`mcpin remove ${quoteShellArgument(name)}\` first.`,
    );
  }
  const { entry, values } = extractSecrets(mergeSettings(existing?.entry, requested.entry), name);
  // `add` never removes code, and a pin without code gains it when `--lock-only` is omitted.
  const lockOnly = (options.lockOnly && (!existing?.vendor || existing.vendor.lockOnly)) || undefined;
  const existingVendor: VendorSettings | undefined = existing?.vendor;
  const hasCode = existingVendor && !existingVendor.lockOnly;
  const inheritedRuntime = hasCode ? existingVendor.runtime : getDefaultRuntimeMode(project);
  // An existing server's mode changes together with the rest of the project, in `switchRuntime`.
  const runtime = lockOnly ? undefined : hasCode ? inheritedRuntime : (options.runtime ?? inheritedRuntime);
  const source = existingVendor?.source ?? findSourcePath(requested, name, project);
  const packageLock = (options.packageLock ?? existingVendor?.packageLock) === false ? false : undefined;
  const vendor: VendorSettings = {
    out,
    folder: existing?.vendor?.folder ?? names.directory,
    lockOnly,
    packageLock,
    runtime,
    source,
  };
  return {
    server: { name, entry, vendor, root: project.root, file: project.file },
    export: names.export,
    variables: values,
  };
}

// Only a file in the project is the same for everyone who runs `check`.
function findSourcePath({ configured }: RequestedServer, name: string, project: Project): string | undefined {
  if (!configured?.file || configured.name !== name || configured.file === project.file) return undefined;
  const path = toPortablePath(project.root, configured.file);
  return path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

function chooseNames(
  { entry, configured, script }: RequestedServer,
  { name = configured?.name, naming }: PlacementOptions,
): ServerNames {
  if (name !== undefined) {
    if (configured?.name === name || /^[A-Za-z\d][\w.-]{0,63}$/.test(name)) return deriveNamesFromName(name);
    throw new McpinError(
      "invalid_option",
      `"${name}" cannot be a server's name. Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
    );
  }
  if (!("url" in entry))
    return naming && script
      ? deriveNamesFromScriptPath(script, entry)
      : deriveNamesFromName(deriveNameFromCommand(entry));
  const url = httpEndpoint(entry).label;
  if (url.includes("${") || extractSecrets(entry, "").hasTokenInPath) {
    throw new McpinError(
      "invalid_option",
      "This URL's path contains a variable or something like a token, so a directory cannot be named after it. Write the token as a variable, in single quotes, and give a name: mcpin add --name NAME 'https://host/${TOKEN}/mcp'",
    );
  }
  if (!URL.canParse(url)) throw new McpinError("invalid_option", `${url} is not a valid URL.`);
  return deriveNamesFromUrl(new URL(url), naming);
}

function getIdentity(entry: ServerEntry, name: string): string {
  return getServerIdentity(toLockedServer(extractSecrets(entry, name).entry));
}

// Adding a server again must not drop the headers, variables and settings that it was given before.
function mergeSettings(existing: ServerEntry | undefined, entry: ServerEntry): ServerEntry {
  if (existing && "url" in existing && "url" in entry)
    return {
      ...existing,
      url: entry.url,
      type: entry.type ?? existing.type,
      headers: { ...existing.headers, ...entry.headers },
    };
  if (existing && "command" in existing && "command" in entry)
    return { ...existing, command: entry.command, args: entry.args, env: { ...existing.env, ...entry.env } };
  return entry;
}
