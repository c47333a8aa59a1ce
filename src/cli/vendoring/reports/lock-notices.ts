import { join } from "node:path";
import type { ToolDefinition } from "../../../catalog/catalog.ts";
import { LOCK_FILE } from "../../../config/file-names.ts";
import {
  getVendorDirectory,
  listVendoredServers,
  readProject,
  type VendoredDeclaration,
} from "../../../config/project.ts";
import { findLock } from "../../../lock/lock.ts";
import { isMcpinError } from "../../../runtime/errors.ts";
import { listVisibleTools } from "../../../vendor/policy/lock-policy.ts";

/** What the user should know about a server's visible `tools` before giving them to a model. */
export function listLockNotices(server: VendoredDeclaration, tools: readonly ToolDefinition[]): string[] {
  return [...listRejectedArgumentNames(tools), ...(server.vendor.lockOnly ? [] : listKeyCollisions(server, tools))];
}

// Renaming them for the model would break the promise that arguments reach the server unchanged.
function listRejectedArgumentNames(tools: readonly ToolDefinition[]): string[] {
  return tools.flatMap((definition) => {
    const name = Object.keys(definition.inputSchema["properties"] ?? {}).find((key) => !/^[\w.-]{1,64}$/.test(key));
    return name === undefined
      ? []
      : `Anthropic's API rejects the argument name "${name}" of "${definition.name}". For its models, bind or rename that argument in the tool's file.`;
  });
}

function listKeyCollisions(server: VendoredDeclaration, tools: readonly ToolDefinition[]): string[] {
  const keys = new Set(tools.map(({ name }) => name));
  return listVendoredServers(readProject(server.file as string)).flatMap((other) => {
    if (other.name === server.name || other.vendor.lockOnly) return [];
    const shared = readToolKeys(other).filter((key) => keys.has(key));
    return shared.length === 0
      ? []
      : `"${server.name}" and "${other.name}" both have ${shared.map((key) => `"${key}"`).join(", ")}. Spreading both tool sets into one object keeps only the last of each. Give one of the servers a "toolPrefix" in mcpin.json, and run \`mcpin update\`.`;
  });
}

// `check` reports another server's invalid lock; it must not fail this server's command.
function readToolKeys(server: VendoredDeclaration): string[] {
  try {
    const lock = findLock(join(getVendorDirectory(server), LOCK_FILE));
    return lock ? listVisibleTools(server, lock).map(({ name }) => name) : [];
  } catch (error) {
    if (isMcpinError(error)) return [];
    throw error;
  }
}
