import { type Catalog, DEFINITION_KEYS, type PromptsAndTemplates, type ToolDefinition } from "../catalog/catalog.ts";
import type { LockedServer } from "../config/server-identity.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import type { PackageManager } from "../runtime/stdio/options.ts";
import { readStoredJson } from "../system/read-file.ts";

export const LOCK_VERSION = 1;

/** The names of a tool in generated code. They never change after they are assigned. */
export interface ToolNames {
  /** The name that the model sees. Every provider accepts it. */
  key: string;
  /** Its file, without the extension. */
  file: string;
  /** The stem of its exports: `<export>Tool` and `<export>ToolWithClient`. */
  export: string;
}

export interface LockedTool extends ToolNames {
  definition: ToolDefinition;
}

/** The reviewed copy of a catalog: the contents of `tools.lock.json`. */
export interface Lock extends PromptsAndTemplates {
  lockVersion: typeof LOCK_VERSION;
  server: LockedServer;
  /** Present when the server must run from the lockfile of this package manager, in `package/` beside this lock. */
  packageLock?: PackageManager | undefined;
  /** The stem of the directory's exports: `<export>Tools` and `<export>ToolsWithClient`. */
  export: string;
  /** Present when tools are named as mcp-to-ai-sdk names them. */
  naming?: "mcp-to-ai-sdk" | undefined;
  instructions?: string | undefined;
  /** The pinned tools, sorted by name. */
  tools: LockedTool[];
  /** The names of the tools that were listed and not selected. */
  declined: string[];
}

/** Reads a lock file. Throws `usage` if it is missing, corrupt or written by a newer mcpin. */
export function readLock(path: string): Lock {
  const lock = findLock(path);
  if (!lock)
    throw new McpinError(
      "missing_lock",
      `There is no lock at ${path}. Restore it from version control, or create one with \`mcpin add\`.`,
      { path },
    );
  return lock;
}

/** Like `readLock`, but a missing file is `undefined`. */
export function findLock(path: string): Lock | undefined {
  return readStoredJson<Lock>(path, "lockVersion", LOCK_VERSION, findLockIssue);
}

/**
 * Returns the pinned tools, prompts, resource templates and instructions as a catalog.
 *
 * @param lock A lock from `readLock` or `Server.lock`.
 */
export function lockedCatalog(lock: Lock): Catalog {
  const { tools, instructions, prompts, resourceTemplates } = lock;
  return {
    tools: tools.map(({ definition }) => definition),
    instructions,
    ...(prompts && { prompts }),
    ...(resourceTemplates && { resourceTemplates }),
  };
}

function findLockIssue(lock: JsonObject): string | undefined {
  const { server, packageLock, export: stem, tools, declined } = lock;
  if (!isJsonObject(server)) return "`server` must be an object";
  if (packageLock !== undefined && packageLock !== "npm" && packageLock !== "uv")
    return '`packageLock` must be "npm" or "uv"';
  if (!isIdentifier(stem)) return "`export` must be an identifier";
  if (!Array.isArray(declined)) return "`declined` must be an array";
  if (!Array.isArray(tools)) return "`tools` must be an array";
  for (const [list, key] of DEFINITION_KEYS) {
    const items = lock[list] ?? [];
    if (!Array.isArray(items) || !items.every((item) => isJsonObject(item) && typeof item[key] === "string"))
      return `\`${list}\` must be an array of objects with a string \`${key}\``;
  }
  return tools.map((tool, index) => findToolIssue(tool, `tools[${index}]`)).find(Boolean);
}

// The names become paths and source code, and a lock may come from an untrusted repository.
function findToolIssue(tool: unknown, path: string): string | undefined {
  if (!isJsonObject(tool)) return `\`${path}\` must be an object`;
  const { key, file, definition } = tool;
  if (typeof key !== "string") return `\`${path}.key\` must be a string`;
  if (typeof file !== "string" || !/^[\w-]+$/.test(file))
    return `\`${path}.file\` must be a string of letters, digits, hyphens and underscores`;
  if (!isIdentifier(tool["export"])) return `\`${path}.export\` must be an identifier`;
  if (!isJsonObject(definition)) return `\`${path}.definition\` must be an object`;
  if (typeof definition["name"] !== "string") return `\`${path}.definition.name\` must be a string`;
  return isJsonObject(definition["inputSchema"]) ? undefined : `\`${path}.definition.inputSchema\` must be an object`;
}

function isIdentifier(value: unknown): boolean {
  return typeof value === "string" && /^[A-Za-z_]\w*$/.test(value);
}
