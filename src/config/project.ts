import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { getMcpinHome } from "../system/home.ts";
import { getPackageFilePath } from "../system/package-files.ts";
import { readConfigText } from "../system/read-file.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import type { Declaration } from "./declaration.ts";
import { PROJECT_FILE } from "./file-names.ts";
import { loadJsonc, parseJsonKeepingDigits } from "./formats/parse-json.ts";
import { rejectDuplicatePolicyKeys } from "./policy/duplicate-keys.ts";
import { readEntry } from "./read-entry.ts";
import { readVendorSettings, type VendorSettings } from "./vendor-settings.ts";

/** A project's `mcpin.json`, which need not exist yet. */
export interface Project {
  root: string;
  file: string;
  /** Each server's entry as it is written. An invalid one fails only when it is used. */
  entries: JsonObject;
}

export type VendoredDeclaration = Declaration & { vendor: VendorSettings };

/** The nearest `mcpin.json` at or above a directory. With `withinPackage`, the search ends at a `package.json` or `.git`. */
export function findProjectFile(cwd: string, withinPackage = false): string | undefined {
  for (const directory of listAncestorDirectories(cwd)) {
    const file = join(directory, PROJECT_FILE);
    if (existsSync(file)) {
      assertTrustedOwner(file);
      return file;
    }
    if (withinPackage && ["package.json", ".git"].some((marker) => existsSync(join(directory, marker)))) break;
  }
  return undefined;
}

export function readProject(file: string): Project {
  const text = readConfigText(file) ?? "{}";
  const config = parseJsonKeepingDigits(text, file);
  rejectDuplicatePolicyKeys(text, file);
  const entries = isJsonObject(config) ? (config["mcpServers"] ?? {}) : undefined;
  if (!isJsonObject(entries))
    throw new McpinError("invalid_config", `${file} must be an object whose "mcpServers" maps names to servers.`, {
      path: file,
    });
  return { root: dirname(file), file, entries };
}

export function getDeclaration({ root, file, entries }: Project, name: string): Declaration {
  const location = `The server "${name}" in ${file}`;
  const raw = entries[name];
  return {
    name,
    root,
    file,
    entry: readEntry(raw, location),
    vendor: readVendorSettings((raw as JsonObject)["vendor"], location),
  };
}

/** The servers that have a lock. */
export function listVendoredServers(project: Project): VendoredDeclaration[] {
  const names = Object.keys(project.entries).filter(
    (name) => (project.entries[name] as JsonObject | null)?.["vendor"] !== undefined,
  );
  return names.map((name) => getDeclaration(project, name) as VendoredDeclaration);
}

export function getVendorDirectory({ root, vendor }: VendoredDeclaration): string {
  return resolve(root, vendor.out, vendor.folder);
}

/** The text of `mcpin.json` with some fields of one server set, or the server removed. Comments and layout stay. */
export function editProject(file: string, name: string, fields: JsonObject | undefined): string {
  const text = readConfigText(file);
  if (text === undefined)
    return `${JSON.stringify({ $schema: getSchemaPath(file), mcpServers: { [name]: fields } }, undefined, 2)}\n`;
  const current = readProject(file).entries[name];
  if (!fields || !isJsonObject(current)) return setJsonValue(text, ["mcpServers", name], fields);
  return Object.entries(fields)
    .filter(([key, value]) => JSON.stringify(current[key]) !== JSON.stringify(value))
    .reduce((edited, [key, value]) => setJsonValue(edited, ["mcpServers", name, key], value), text);
}

// A workspace may have installed mcpin in an ancestor directory.
function getSchemaPath(file: string): string {
  const schemaPath = "node_modules/mcpin/dist/mcpin.schema.json";
  const depth = listAncestorDirectories(dirname(file)).findIndex((directory) =>
    existsSync(join(directory, schemaPath)),
  );
  if (depth >= 0) return ("../".repeat(depth) || "./") + schemaPath;
  const ownPath = getPackageFilePath("dist", "mcpin.schema.json");
  if (ownPath.startsWith(dirname(file) + sep)) return `./${relative(dirname(file), ownPath).replaceAll(sep, "/")}`;
  // A project's file is committed, so only the user's own may have a path of this machine.
  return dirname(file) === getMcpinHome(process.env, process.cwd()) ? pathToFileURL(ownPath).href : `./${schemaPath}`;
}

/** JSON text with one member set, or deleted for `undefined`. Comments and layout stay. */
export function setJsonValue(text: string, path: string[], value: unknown): string {
  const { modify, applyEdits } = loadJsonc();
  const indent = /^[\t ]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const source = value === undefined ? deleteSoleMemberComma(text, path) : text;
  return applyEdits(source, modify(source, path, value, { formattingOptions }));
}

// When `modify` deletes an object's only member, it leaves the trailing comma, which is then a syntax error.
function deleteSoleMemberComma(text: string, path: string[]): string {
  const { parseTree, findNodeAtLocation, createScanner } = loadJsonc();
  const root = parseTree(text);
  const member = root && findNodeAtLocation(root, path)?.parent;
  if (member?.parent?.children?.length !== 1) return text;
  const scanner = createScanner(text, true);
  scanner.setPosition(member.offset + member.length);
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === "," ? text.slice(0, offset) + text.slice(offset + 1) : text;
}
