import { McpinError } from "../errors.ts";
import type { HttpOptions } from "./options.ts";

/** A server's URL without credentials, and the headers of every request to it. */
export interface Target {
  url: URL;
  headers: Headers;
}

/** Validates `options.url` and `options.headers`. `label` is the URL as error messages may show it. */
export function parseTarget(label: string, options: HttpOptions): Target {
  if (!URL.canParse(options.url))
    throw new McpinError("invalid_config", `"${label}" is not a URL. It must start with https:// or http://.`);
  const url = new URL(options.url);
  const headers = new Headers();
  for (const [name, value] of Object.entries(options.headers ?? {})) {
    try {
      headers.set(name, value);
    } catch {
      throw new McpinError(
        "invalid_config",
        `The header "${name}" contains a line break or a character that HTTP does not allow. Check its name and value.`,
      );
    }
  }
  // `fetch` rejects credentials in a URL.
  if (url.username || url.password) {
    const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    if (!headers.has("authorization")) headers.set("authorization", `Basic ${btoa(bytes)}`);
    url.username = url.password = "";
  }
  // The transport would send this header whenever the provider has no token.
  if (options.authProvider) headers.delete("authorization");
  return { url, headers };
}
