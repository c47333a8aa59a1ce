import { resolve } from "node:path";
import { extractSecrets } from "../../config/extract-secrets.ts";
import { PROJECT_FILE } from "../../config/file-names.ts";
import {
  getVendorDirectory,
  listVendoredServers,
  readProject,
  type VendoredDeclaration,
} from "../../config/project.ts";
import { McpinError } from "../../runtime/errors.ts";
import { formatSuggestions } from "../../text/suggestions.ts";
import { findProjectFiles } from "../../vendor/workspace.ts";
import type { Context, GlobalOptions } from "../context.ts";

/** The `mcpin.json` files that a command applies to. */
export async function selectProjectFiles({ config }: GlobalOptions, { cwd }: Context): Promise<string[]> {
  const files = config ? [resolve(cwd, config)] : await findProjectFiles(cwd);
  if (files.length > 0) return files;
  throw new McpinError("missing_file", `There is no ${PROJECT_FILE} here or above. Pin a server with \`mcpin add\`.`);
}

/** The vendored servers of some projects, or those that a name, directory or URL selects. Throws `usage` if there is none. */
export function selectVendoredServers(
  projectFiles: readonly string[],
  selector: string | undefined,
  { cwd }: Context,
): VendoredDeclaration[] {
  const servers = projectFiles.flatMap((file) => listVendoredServers(readProject(file)));
  const subject = projectFiles.length === 1 ? projectFiles[0] : "This workspace";
  if (servers.length === 0)
    throw new McpinError("unknown_server", `${subject} pins no server. Pin one with \`mcpin add\`.`);
  if (selector === undefined) return servers;
  const named = servers.filter(({ name }) => name === selector);
  if (named.length > 0) return named;
  const located = servers.find(
    (server) =>
      server.vendor.folder === selector ||
      getVendorDirectory(server) === resolve(cwd, selector) ||
      ("url" in server.entry && server.entry.url === selector),
  );
  if (located) return [located];
  const names = servers.map(({ name }) => name);
  throw new McpinError(
    "unknown_server",
    `${subject} pins no server "${selector}".${formatSuggestions(selector, names) || ` It pins: ${names.join(", ")}.`}`,
    { server: selector },
  );
}

/** The server as its lock and code may show it. Users may write a secret into `mcpin.json` themselves. */
export function removeSecrets(server: VendoredDeclaration): VendoredDeclaration {
  return { ...server, entry: extractSecrets(server.entry, server.name).entry };
}
