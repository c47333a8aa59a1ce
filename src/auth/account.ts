import { hash } from "node:crypto";
import { join } from "node:path";
import type { FetchLike } from "@modelcontextprotocol/client";
import type { HttpEntry } from "../config/declaration.ts";
import type { OAuthSettings } from "../config/oauth-settings.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import type { Secrets } from "../runtime/core/secrets.ts";
import { McpinError } from "../runtime/errors.ts";
import { getMcpinHome } from "../system/home.ts";
import { createNetworkFetch } from "../system/network-fetch.ts";
import { quoteShellArgument } from "../text/visible-text.ts";

/** A remote server, with the settings and the credential file of its OAuth login. */
export interface Account {
  name: string;
  entry: HttpEntry;
  /** The server's URL without userinfo or fragment. The access token is sent only to its origin. */
  resource: URL;
  settings: OAuthSettings;
  /** The path of the account's own credential file, which may not exist. Each server name has one. */
  file: string;
  /** The file of a login by bare URL, or from before accounts had names. Equal to `file` for an unnamed account. */
  unnamedFile: string;
  /** Applies the client's proxy and certificate settings. It adds no token. */
  fetch: FetchLike;
  secrets: Secrets;
}

/** Does no I/O. Throws if the server has no valid `url`. */
export function createAccount({ name, accountName, entry, env, secrets }: ResolvedServer): Account {
  if (!("url" in entry))
    throw new McpinError(
      "invalid_option",
      `The server "${name}" uses stdio, which has no OAuth login. Pass its credentials in "env".`,
      { server: name },
    );
  if (!URL.canParse(entry.url))
    throw new McpinError(
      "invalid_config",
      `The "url" of "${name}" is not a valid URL. Expected it to start with https:// or http://.`,
      { server: name },
    );
  const resource = new URL(entry.url);
  resource.username = resource.password = resource.hash = "";
  const settings = entry.oauth ?? {};
  const key = hash("sha256", JSON.stringify([resource.href, settings.issuer, settings.clientId]));
  const basePath = join(getMcpinHome(env, process.cwd()), "credentials", key.slice(0, 32));
  const unnamedFile = `${basePath}.json`;
  const file = accountName === undefined ? unnamedFile : `${basePath}.${hash("sha256", accountName).slice(0, 32)}.json`;
  return { name, entry, resource, settings, file, unnamedFile, fetch: createNetworkFetch(env, secrets), secrets };
}

/** `server` is a configured name or a URL. */
export function formatLoginCommand(server: string): string {
  return `mcpin login ${quoteShellArgument(server)}`;
}
