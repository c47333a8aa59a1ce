import type { OAuthSettings } from "./oauth-settings.ts";
import type { Policy } from "./policy/policy.ts";
import type { VendorSettings } from "./vendor-settings.ts";

/** Settings common to all transports. */
interface CommonEntry extends Policy {
  /** The timeout of a call. A progress notification resets it. */
  timeoutSeconds?: number | undefined;
  startupTimeoutSeconds?: number | undefined;
  /** Glob patterns. If present, only matching tools are exposed. */
  includeTools?: string[] | undefined;
  excludeTools?: string[] | undefined;
  /** The keys of `env` or `headers` to omit when their value expands to the empty string. */
  omitIfEmpty?: string[] | undefined;
  /** `false` opts out of the lock of another entry. Valid only in `mcpin.json` and in an application's code. */
  lock?: false | undefined;
  /** Whether all clients of `mcpin serve` use one upstream connection. */
  shared?: boolean | undefined;
  /** Whether `mcpin serve` forwards the server's sampling requests to its client. */
  sampling?: boolean | undefined;
}

export interface StdioEntry extends CommonEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Relative to the declaration's root. */
  cwd?: string | undefined;
  /** A file of environment variables, which `env` overrides. Relative to the declaration's root. */
  envFile?: string | undefined;
}

export interface HttpEntry extends CommonEntry {
  url: string;
  headers: Record<string, string>;
  type?: "sse" | undefined;
  oauth?: OAuthSettings | undefined;
}

/** A server's connection settings, in the format of `mcpin.json`. Its strings may contain `${VARIABLES}`. */
export type ServerEntry = StdioEntry | HttpEntry;

/** A server as one file, or one command line, declares it. */
export interface Declaration {
  name: string;
  entry: ServerEntry;
  /** The project root or the skill directory, which is the server's default working directory. */
  root: string;
  /** The file that declares it, if any. */
  file?: string | undefined;
  vendor?: VendorSettings | undefined;
  /** The variables whose value is the content of a file, with its path: absolute, from `~`, or relative to `file`. */
  fileVariables?: Readonly<Record<string, string>> | undefined;
}

export function isUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}
