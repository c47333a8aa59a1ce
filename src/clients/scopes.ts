import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { getUserProjectFile, type Search } from "../config/config-sources.ts";
import { PROJECT_FILE } from "../config/file-names.ts";
import { CLAUDE_USER_FILE } from "../config/formats/clients.ts";
import { findProjectFile } from "../config/project.ts";
import { findClaudeProject } from "../config/restrictions/claude-code.ts";
import { getUserHome } from "../config/variables.ts";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { readConfigText } from "../system/read-file.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import type { ClientFile } from "./client-files.ts";
import { type Document, readMembers, readValue } from "./edit/document.ts";
import type { KeyPath } from "./edit/syntax.ts";

/** One server map in a client's file. */
export interface Scope extends ClientFile {
  /** `local` is Claude Code's private map for one project, in the user's file. */
  kind: "project" | "local" | "user";
  keyPath: KeyPath;
  /** The `mcpin.json` that pins the scope's servers. */
  projectFile: string;
}

/** Reads a client's file with its byte order mark. Throws if it is untrusted, too large or not UTF-8. */
export function readClientFile({ path, isDiscovered }: ClientFile): Document {
  if (isDiscovered) assertTrustedOwner(path);
  readConfigText(path);
  return { path, text: readFileSync(path, "utf8") };
}

/** The server maps of `file` that apply in the current directory. */
export function listScopes(file: ClientFile, document: Document, search: Search): Scope[] {
  const keyPath = findServersKeyPath(file, document);
  if (file.isInProject) {
    const projectFile = findProjectFile(file.root, true) ?? join(file.root, PROJECT_FILE);
    return [{ ...file, kind: "project", keyPath, projectFile }];
  }
  const userScope: Scope = { ...file, kind: "user", keyPath, projectFile: getUserProjectFile(search) };
  const project =
    basename(file.path) === CLAUDE_USER_FILE &&
    findClaudeProject(readValue(document) as JsonObject, search.cwd, getUserHome(search.env));
  if (!project) return [userScope];
  const { key } = project;
  return [userScope, { ...userScope, kind: "local", root: resolve(key), keyPath: ["projects", key, ...keyPath] }];
}

function findServersKeyPath({ client }: ClientFile, document: Document): KeyPath {
  // OpenCode 2 nests its map, and OpenCode 1 may have a server that is named "servers".
  const nested = client.id === "opencode" && readMembers(document, ["mcp"]).get("servers");
  return isJsonObject(nested) && Object.values(nested).every(isJsonObject) ? ["mcp", "servers"] : [client.serversKey];
}
