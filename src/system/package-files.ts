import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export interface BuildInfo {
  version: string;
  /** The version with a hash of the source, which distinguishes two builds of one version. */
  buildId: string;
}

let packageDirectory: string | undefined;

/** Returns the path of a file that ships in the mcpin package. */
export function getPackageFilePath(...segments: string[]): string {
  packageDirectory ??= dirname(createRequire(import.meta.url).resolve("mcpin/package.json"));
  return join(packageDirectory, ...segments);
}

export function readBuildInfo(): BuildInfo {
  return JSON.parse(readFileSync(getPackageFilePath("dist", "build.json"), "utf8"));
}
