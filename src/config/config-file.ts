import { existsSync, type Stats } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { describeError, isMcpinError, McpinError } from "../runtime/errors.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { MAX_CONFIG_BYTES, readConfigText, readText } from "../system/read-file.ts";
import type { Declaration } from "./declaration.ts";
import { PROJECT_FILE, SKILL_FILE, SKILL_SERVERS_FILE } from "./file-names.ts";
import { createLockOptOutError, readClientDeclaration } from "./formats/client-entry.ts";
import { parseToml } from "./formats/codex-config.ts";
import { formatJsonType } from "./formats/field-reader.ts";
import { findFrontmatter, parseFrontmatter } from "./formats/frontmatter.ts";
import { parseJsonKeepingDigits } from "./formats/parse-json.ts";
import { readServerMap } from "./formats/server-map.ts";
import { rejectDuplicatePolicyKeys } from "./policy/duplicate-keys.ts";
import { readRequirePinned } from "./policy/read-policy.ts";
import { getDeclaration } from "./project.ts";
import { isServeEntry } from "./serve-entry.ts";

const IN_SKILLS_DIRECTORY = /[\\/]\.(?:claude|agents)[\\/]skills[\\/]/;
const SERVERS_IN_YAML = /\bmcp(?:[-_]?servers)?["']?[ \t]*:/i;

/** A config file of any format. */
export interface ConfigFile {
  path: string;
  /** The parsed content. */
  config: JsonObject;
  /** The keys that lead from the file's root to its servers. */
  keyPath: string[];
  /** The unvalidated entries by server name. An invalid entry fails only when it is used. */
  entries: ReadonlyMap<string, unknown>;
  /** The entries that run `mcpin serve`. They declare no server, and are not in `entries`. */
  serveEntries: ReadonlyMap<string, unknown>;
  /** Whether this is an `mcpin.json` that allows only pinned servers. */
  requirePinned?: boolean;
  /** The read or parse error, if any. */
  error?: McpinError | undefined;
  /** Whether the file declares a server named `name` or, if it cannot be parsed, contains that name. */
  mayDeclare(name: string): boolean;
  /** Validates the entry `name`. Throws `invalid_config` if it is invalid. */
  declare(name: string, root: string): Declaration;
}

/** Reads a config file, or returns `undefined` if there is none. An invalid file is returned with `error` set. */
export const readConfigFile: (path: string) => ConfigFile | undefined = cacheByStat((path, stats) => {
  try {
    return parseConfigFile(path);
  } catch (error) {
    return createInvalidConfigFile(path, stats, error);
  }
});

const projectScopes = new WeakMap<JsonObject, ConfigFile>();

/** The servers that `~/.claude.json` declares under `projects[key]`, whose value is `settings`. */
export function readProjectScope({ path }: ConfigFile, key: string, settings: JsonObject): ConfigFile {
  return projectScopes.getOrInsertComputed(settings, () => createConfigFile(path, settings, ["projects", key]));
}

export function isMarkdown(path: string): boolean {
  return extname(path).toLowerCase() === ".md";
}

/** Whether `path` is a skill's Markdown file or the `mcp.json` beside it. */
export function isSkillSource(path: string): boolean {
  return isMarkdown(path) || (basename(path) === SKILL_SERVERS_FILE && existsSync(join(dirname(path), SKILL_FILE)));
}

function isToml(path: string): boolean {
  return extname(path).toLowerCase() === ".toml";
}

function parseConfigFile(path: string): ConfigFile {
  const text = readConfigText(path) ?? "";
  const config: unknown = isMarkdown(path)
    ? parseSkillConfig(text, path)
    : (isToml(path) ? parseToml : parseJsonKeepingDigits)(text, path);
  if (!isJsonObject(config))
    throw new McpinError(
      "invalid_config",
      `${path} must contain an object with "mcpServers", got ${formatJsonType(config)}.`,
      { path },
    );
  if (extname(path) === ".json") rejectDuplicatePolicyKeys(text, path);
  return createConfigFile(path, config, []);
}

// `scopePath` leads from the file's root to `config`.
function createConfigFile(path: string, config: JsonObject, scopePath: string[]): ConfigFile {
  const format = isMarkdown(path) ? "markdown" : isToml(path) ? "toml" : "json";
  const { entries, keyPath } = readServerMap(config, path, format);
  const serveEntries = new Map([...entries].filter(([, raw]) => isServeEntry(raw)));
  for (const name of serveEntries.keys()) entries.delete(name);
  const declarations = new Map<string, Declaration>();
  const isProjectFile = basename(path) === PROJECT_FILE;

  function createDeclaration(name: string, root: string): Declaration {
    const raw = entries.get(name);
    if (!isProjectFile) return readClientDeclaration(raw, name, root, { path, format, config });
    const declaration = getDeclaration({ root: dirname(path), file: path, entries: { [name]: raw } }, name);
    if (declaration.entry.lock === false && IN_SKILLS_DIRECTORY.test(path)) throw createLockOptOutError(name, path);
    return declaration;
  }

  return {
    path,
    config,
    keyPath: [...scopePath, ...keyPath],
    entries,
    serveEntries,
    requirePinned: isProjectFile && readRequirePinned(config, path),
    mayDeclare: (name) => entries.has(name),
    declare(name, root) {
      const cached = declarations.get(name);
      const declaration = cached?.root === root ? cached : createDeclaration(name, root);
      declarations.set(name, declaration);
      return declaration;
    },
  };
}

// Most skills declare no server, and loading the YAML parser for them would slow every cold command.
function parseSkillConfig(text: string, path: string): JsonObject {
  if (!SERVERS_IN_YAML.test(text)) return {};
  const source = findFrontmatter(text, path);
  if (!source?.trim() && /^mcp-servers:/m.test(text))
    throw new McpinError("invalid_config", `${path}:1 must be ---, and the closing --- must follow "mcp-servers".`, {
      path,
    });
  return source && SERVERS_IN_YAML.test(source) ? { ...parseFrontmatter(source, path), servers: undefined } : {};
}

function createInvalidConfigFile(path: string, stats: Stats, error: unknown): ConfigFile {
  const configError = isMcpinError(error)
    ? error
    : new McpinError("unreadable_file", `Could not read ${path}: ${describeError(error)}`, { path });
  let text: string | undefined;
  try {
    // Removing NUL bytes makes ASCII names in a UTF-16 file searchable.
    if (stats.size <= MAX_CONFIG_BYTES) text = stats.isFile() ? readText(path)?.replaceAll("\0", "") : "";
  } catch {
    // An unreadable file may declare any server.
  }
  const mayHaveServers = !isMarkdown(path) || SERVERS_IN_YAML.test(text ?? "mcp:");
  const containsName = (name: string): boolean =>
    text === undefined || /[^ -~]/.test(name) || new RegExp(`(?<![\\w-])${RegExp.escape(name)}(?![\\w-])`).test(text);
  return {
    path,
    config: {},
    keyPath: [],
    entries: new Map(),
    serveEntries: new Map(),
    error: mayHaveServers ? configError : undefined,
    mayDeclare: (name) => mayHaveServers && containsName(name),
    declare() {
      throw configError;
    },
  };
}
