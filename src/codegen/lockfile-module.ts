import { escapeTemplateText } from "./literals.ts";

/** The module through which `client.ts` imports its package lock, relative to the server's directory. */
export const LOCKFILE_MODULE = "package/lockfile";

/** A module that exports a lockfile's text. Importing the lockfile itself would depend on compiler and bundler settings. */
export function generateLockfileModule(text: string): string {
  return `// A copy of the lockfile in this directory, for bundlers. \`mcpin update\` overwrites it.
export const lockfile: string = \`${escapeTemplateText(text).replaceAll("\n", "\\n")}\`;
`;
}
