import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Environment } from "../runtime/core/environment.ts";
import { McpinError } from "../runtime/errors.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { cacheByStat } from "../system/file-cache.ts";
import { getMcpinHome } from "../system/home.ts";
import { findStats } from "../system/read-file.ts";
import { type ConfigFile, isMarkdown, readConfigFile, readProjectScope } from "./config-file.ts";
import { PROJECT_FILE, SKILL_FILE, SKILL_SERVERS_FILE } from "./file-names.ts";
import { CLAUDE_USER_FILE, getClientRoot } from "./formats/clients.ts";
import { findClaudeProject } from "./restrictions/claude-code.ts";
import { getUserHome } from "./variables.ts";

/** The parameters of config discovery. */
export interface Search {
  cwd: string;
  env: Environment;
  /** A config file or skill directory to read instead of searching. */
  config?: string | undefined;
}

/** A config file, and the working directory of its servers. */
export interface Source {
  file: ConfigFile;
  root: string;
}

/** Lazily yields the config files of a search, nearest first, in groups of equal precedence. */
export function* iterateSourceGroups(search: Search): Generator<Source[]> {
  if (search.config !== undefined) {
    const sources = listConfigSources(search.config, search);
    // A skill's two files have equal precedence. The scopes of one file do not.
    yield* sources.some(({ file }) => isMarkdown(file.path)) ? [sources] : sources.map((source) => [source]);
    return;
  }
  const visited = new Set<string>();
  const readSkillSources = (skillsDirectories: string[]): Source[] =>
    skillsDirectories
      .filter((skillsDirectory) => !visited.has(skillsDirectory) && visited.add(skillsDirectory))
      .flatMap((skillsDirectory) => listSkillDirectories(skillsDirectory) ?? [])
      .flatMap((directory) => listSkillSources(directory + sep + SKILL_FILE));
  for (const directory of listAncestorDirectories(search.cwd)) {
    yield readSource(join(directory, PROJECT_FILE), directory);
    yield readSource(join(directory, ".mcp.json"), directory);
    yield listSkillSources(join(directory, SKILL_FILE));
    yield readSkillSources([join(directory, ".claude", "skills"), join(directory, ".agents", "skills")]);
  }
  yield readSkillSources(Object.values(getUserSkillDirectories(search)));
  const userProjectFile = getUserProjectFile(search);
  yield readSource(userProjectFile, dirname(userProjectFile));
}

/** The `mcpin.json` of the servers that are pinned at user scope. */
export function getUserProjectFile({ cwd, env }: Search): string {
  return join(getMcpinHome(env, cwd), PROJECT_FILE);
}

/** The user-level skills directories. */
export function getUserSkillDirectories({ cwd, env }: Search): { claude: string; agents: string } {
  return {
    claude: resolve(cwd, env["CLAUDE_CONFIG_DIR"] || join(getUserHome(env), ".claude"), "skills"),
    agents: resolve(cwd, getUserHome(env), ".agents", "skills"),
  };
}

/** Lists `skillFile`, then the `mcp.json` beside it. The list is empty if `skillFile` does not exist. */
export function listSkillSources(skillFile: string): Source[] {
  const root = dirname(skillFile);
  const skillSources = readSource(skillFile, root);
  return skillSources.length === 0 ? [] : [...skillSources, ...readSource(root + sep + SKILL_SERVERS_FILE, root)];
}

function readSource(path: string, root: string): Source[] {
  const file = readConfigFile(path);
  return file ? [{ file, root }] : [];
}

/** Reads one config file or skill: one source for each file or scope, nearest first. Throws if it is missing or invalid. */
export function listConfigSources(config: string, { cwd, env }: Search): Source[] {
  const configPath = resolve(cwd, config);
  const path = findStats(configPath)?.isDirectory() ? join(configPath, SKILL_FILE) : configPath;
  const sources = isMarkdown(path)
    ? listSkillSources(path)
    : readSource(path, getClientRoot(path, cwd, getUserHome(env)));
  if (sources.length === 0) throw new McpinError("missing_file", `The config file ${path} does not exist.`, { path });
  // An explicitly specified file must parse, whichever server is requested.
  for (const { file } of sources) if (file.error) throw file.error;
  const [{ file }] = sources as [Source];
  const project = basename(path) === CLAUDE_USER_FILE && findClaudeProject(file.config, cwd, getUserHome(env));
  if (!project) return sources;
  const root = resolve(project.key);
  return [readProjectScope(file, project.key, project.settings), file].map((scope) => ({ file: scope, root }));
}

const listSkillDirectories = cacheByStat((skillsDirectory): string[] => {
  try {
    return readdirSync(skillsDirectory)
      .sort()
      .map((name) => join(skillsDirectory, name));
  } catch (error) {
    if (["ENOTDIR", "EACCES"].includes(String((error as NodeJS.ErrnoException).code))) return [];
    throw error;
  }
});
