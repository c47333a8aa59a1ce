// What npx, `npm run`, pnpm, Yarn and Bun add to the environment of the command that they run.
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Environment } from "../runtime/core/environment.ts";
import { cacheByStat } from "../system/file-cache.ts";

const RUNNER_DIRECTORY =
  /(?:^|[\\/])(?:node_modules[\\/]\.bin|node-gyp-bin|yarn--[\d.-]+|xfs-[\da-f]+|bun-node-\w+)[\\/]?$/;
const DEFAULT_REGISTRY = /^https:\/\/(?:registry\.npmjs\.org|registry\.yarnpkg\.com|npm\.jsr\.io)\/?$/;
const SETTING_PREFIX = "npm_config_";

/** Removes the directories that a package runner adds to `searchPath`, and duplicates, which have no effect. */
export function removeRunnerDirectories(searchPath: string): string {
  const directories = searchPath.split(delimiter).filter((directory) => !RUNNER_DIRECTORY.test(directory));
  return [...new Set(directories)].join(delimiter);
}

/** Whether a variable only repeats a runner's default registry, or a setting of one of its `.npmrc` files. */
export function isRunnerSetting(name: string, value: string, env: Environment): boolean {
  if (!name.startsWith(SETTING_PREFIX)) return false;
  if (DEFAULT_REGISTRY.test(value)) return true;
  const projectRoot = env["npm_config_local_prefix"];
  const paths = [
    projectRoot && join(projectRoot, ".npmrc"),
    env["npm_config_userconfig"],
    env["npm_config_globalconfig"],
  ];
  const key = name.slice(SETTING_PREFIX.length);
  const configuredValue = paths.map((path) => path && readNpmrc(path)?.get(key)).find(Boolean);
  return configuredValue === value.replace(/\/$/, "");
}

const readNpmrc = cacheByStat((path): Map<string, string> | undefined => {
  try {
    const lines = readFileSync(path, "utf8").matchAll(/^[\t ]*([^\s=]+)[\t ]*=[\t ]*["']?([^\r\n"']*)/gm);
    return new Map(lines.map(([, key = "", value = ""]) => [key, value.trimEnd().replace(/\/$/, "")]));
  } catch {
    // The runner could not read the file either, so no variable comes from it.
    return undefined;
  }
});
