import { basename, dirname } from "node:path";

/** A client whose files have their own variables, settings or working directory. */
export type Client = "claude-code" | "claude-desktop" | "cursor" | "gemini" | "opencode" | "vscode" | "windsurf";

export const CLAUDE_USER_FILE = ".claude.json";

const CLIENT_PATHS: [Client, RegExp][] = [
  ["claude-code", /\/\.(?:mcp|claude)\.json$/],
  ["claude-desktop", /\/claude_desktop_config\.json$/],
  ["cursor", /\/\.cursor\/[^/]+$/],
  ["gemini", /\/\.gemini\/[^/]+$/],
  ["opencode", /\/opencode\.jsonc?$/],
  ["vscode", /\/(?:\.vscode|Code(?: - Insiders)?\/User(?:\/profiles\/[^/]+)?)\/[^/]+$/],
  ["windsurf", /\/mcp_config\.json$/],
];
const PROJECT_DIRECTORY = /^\.(?:cursor|vscode|codex|gemini|opencode|github|roo|claude-plugin)$/;
const USER_FILE =
  /\/(?:\.claude\.json|(?:\.codeium(?:\/windsurf[\w-]*)?|\.config\/opencode|\.copilot|Code(?: - Insiders)?\/User(?:\/profiles\/[^/]+)?)\/[^/]+)$/;

export function detectClient(path: string): Client | undefined {
  const portablePath = path.replaceAll("\\", "/");
  return CLIENT_PATHS.find(([, pattern]) => pattern.test(portablePath))?.[0];
}

/** The directory in which the servers of the file `path` start. A user-level file applies to the project at `cwd`. */
export function getClientRoot(path: string, cwd: string, home: string): string {
  const directory = dirname(path);
  if (USER_FILE.test(path.replaceAll("\\", "/"))) return cwd;
  if (!PROJECT_DIRECTORY.test(basename(directory))) return directory;
  return dirname(directory) === home ? cwd : dirname(directory);
}
