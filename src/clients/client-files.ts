import { existsSync, realpathSync } from "node:fs";
import { basename, extname, join, resolve, sep } from "node:path";
import { isSkillSource } from "../config/config-file.ts";
import type { Search } from "../config/config-sources.ts";
import { PROJECT_FILE } from "../config/file-names.ts";
import { CLAUDE_USER_FILE, detectClient } from "../config/formats/clients.ts";
import { McpinError } from "../runtime/errors.ts";
import { listAncestorDirectories } from "../runtime/stdio/project-root.ts";
import { CLIENTS, type Client } from "./clients.ts";

/** One client's config file. */
export interface ClientFile {
  client: Client;
  path: string;
  /** Whether the file belongs to a project, and so may be committed. */
  isInProject: boolean;
  /** The directory of the project that the file belongs to or, for a user's file, of the current project. */
  root: string;
  /** Whether the file was discovered, not named on the command line. */
  isDiscovered: boolean;
}

/** Identifies the files `paths` or, if there are none, finds the current project's and the user's files. */
export function listClientFiles(paths: readonly string[], search: Search): ClientFile[] {
  const userFiles = CLIENTS.flatMap((client) =>
    client.listUserFiles(search.env, process.platform).map((path) => ({ client, path: resolve(search.cwd, path) })),
  );
  // In the home directory, `.cursor/mcp.json` is the user's file.
  const listProjectFiles = (root: string): ClientFile[] =>
    CLIENTS.flatMap((client) =>
      client.projectFiles.map((file) => ({
        client,
        path: join(root, file),
        isInProject: true,
        root,
        isDiscovered: true,
      })),
    ).filter(({ path }) => existsSync(path) && !userFiles.some((file) => file.path === path));
  const root =
    [...listAncestorDirectories(search.cwd)].find(
      (directory) =>
        [PROJECT_FILE, "package.json", ".git"].some((marker) => existsSync(join(directory, marker))) ||
        listProjectFiles(directory).length > 0,
    ) ?? search.cwd;
  const discovered = [
    ...listProjectFiles(root),
    ...userFiles
      .filter(({ path }) => existsSync(path))
      .map((file) => ({ ...file, isInProject: false, root, isDiscovered: true })),
  ];
  const files =
    paths.length === 0
      ? discovered
      : paths.map((path) => ({ ...identifyFile(resolve(search.cwd, path), root, discovered), isDiscovered: false }));
  // Two clients may share one file through a symbolic link.
  const realPaths = files.map(({ path }) => realpathSync(path));
  return files.filter((_, index) => realPaths.indexOf(realPaths[index] as string) === index);
}

function identifyFile(path: string, root: string, discovered: readonly ClientFile[]): Omit<ClientFile, "isDiscovered"> {
  if (!existsSync(path)) throw new McpinError("missing_file", `The config file ${path} does not exist.`, { path });
  if (basename(path) === PROJECT_FILE || isSkillSource(path))
    throw new McpinError(
      "invalid_option",
      `${path} is not a client's config file. Pin its servers with \`mcpin add\`.`,
      {
        path,
      },
    );
  const knownFile =
    discovered.find((file) => file.path === path) ??
    discovered.find((file) => realpathSync(file.path) === realpathSync(path));
  if (knownFile) return knownFile;
  const [projectFile] = CLIENTS.flatMap((client) =>
    client.projectFiles
      .filter((file) => path.endsWith(join(sep, file)))
      .map((file) => ({ client, path, isInProject: true, root: resolve(path, ...file.split("/").fill("..")) })),
  ).toSorted((left, right) => left.root.length - right.root.length);
  if (projectFile) return projectFile;
  const clientId = extname(path) === ".toml" ? "codex" : detectClient(path);
  // A file under any other name has the format of `.mcp.json`.
  const client = CLIENTS.find(({ id }) => id === clientId) ?? CLIENTS[0];
  const isInProject = path.startsWith(root + sep) && basename(path) !== CLAUDE_USER_FILE && client === CLIENTS[0];
  return { client, path, isInProject, root };
}
