import { isUrl, type ServerEntry } from "../config/declaration.ts";
import { extractSecrets } from "../config/extract-secrets.ts";
import { pickPolicy } from "../config/policy/policy.ts";
import { readEntry } from "../config/read-entry.ts";
import { escapeTemplate } from "../config/template.ts";
import { mapStrings } from "../policy/bound-value.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import type { McpVoiceOptions } from "./options.ts";

// A quote opens only at the start of a token or of an option's value, so `o'brien` and `{"a":1}` are unchanged.
const TOKEN = /([\w.-]+=)?(["'])(?:(.*?)\2(?=\s|$))?|\S+/gs;

/** Converts a voice's options to a server entry. Throws `usage` if they describe no command or URL. */
export function readServerEntry(options: McpVoiceOptions): ServerEntry {
  const { server, args = [], env = {}, headers } = options;
  const { includeTools, excludeTools, timeoutSeconds, startupTimeoutSeconds } = options;
  const readLiteralEntry = (fields: JsonObject): ServerEntry => {
    const escapedFields = mapStrings(fields, escapeTemplate) as JsonObject;
    const settings = { includeTools, excludeTools, timeoutSeconds, startupTimeoutSeconds, ...pickPolicy(options) };
    const entry = readEntry({ ...escapedFields, ...settings }, "McpVoice");
    for (const override of Object.values(entry.toolOverrides ?? {}))
      override.bind &&= mapStrings(override.bind, escapeTemplate) as JsonObject;
    return entry;
  };
  const commandLine = typeof server === "string" ? server.trim() : "";
  if (commandLine === "") throw createOptionError('"server" must be a command or a URL');
  if (isUrl(commandLine)) {
    if (!URL.canParse(commandLine)) throw createOptionError('"server" is not a valid URL');
    if (options.args || options.env)
      throw createOptionError('"args" and "env" are for a command, and "server" is a URL');
    return readLiteralEntry({ url: commandLine, headers });
  }
  if (headers) throw createOptionError('"headers" is for a URL, and "server" is a command');
  const [command, ...commandArgs] = splitCommandLine(commandLine);
  // `process.env.NAME` may be undefined, which Node treats as unset.
  const variables = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  return readLiteralEntry({ command, args: commandArgs.concat(args), env: variables });
}

/** `mcp-` and the command line's last segment that is not a secret, or the URL's host. */
export function getDefaultVoiceName(server: string): string {
  const { entry } = extractSecrets(readServerEntry({ server }), "");
  if ("url" in entry) return `mcp-${new URL(server).hostname}`;
  const segments = [entry.command, ...entry.args].flatMap((token) => token.split(/[\s/\\]/));
  return `mcp-${segments.findLast((segment) => segment && !segment.includes("${")) ?? "server"}`;
}

// Shell quoting rules would remove the backslashes of a Windows path.
function splitCommandLine(commandLine: string): string[] {
  return Array.from(commandLine.matchAll(TOKEN), ([token, key = "", quote, text]) => {
    if (quote === undefined) return token;
    if (text === undefined)
      throw createOptionError(
        `"server" opens a ${quote} quote that does not close at the end of a token. Close it, or use "args"`,
      );
    return key + text;
  });
}

function createOptionError(issue: string): McpinError {
  return new McpinError("invalid_option", `McpVoice: ${issue}.`);
}
