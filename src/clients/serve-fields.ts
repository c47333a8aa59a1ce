import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import type { Scope } from "./scopes.ts";

const CONNECTION_KEYS = [
  ...["type", "transport", "command", "args", "env", "environment", "envFile", "env_vars"],
  ...["url", "httpUrl", "serverUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"],
  ...["oauth", "auth", "scopes", "oauth_resource"],
];

/** A client's entry that runs `mcpin serve`, in terms that are the same for every client. */
export interface ServeCommand {
  argv: string[];
  /** The values are in the client's syntax, and the client expands them. */
  env: Record<string, string>;
  /** The variables that Codex copies from its own environment. */
  forwardedVariables: string[];
}

/** Splits a client's entry into the fields that mcpin takes over, and the client's own settings. */
export function splitFields(raw: JsonObject, { kind }: Scope): { connection: JsonObject; settings: JsonObject } {
  // Outside a project, the client applies `cwd` to `serve`, and the server inherits it.
  const isConnectionKey = (key: string): boolean =>
    CONNECTION_KEYS.includes(key) || (key === "cwd" && kind === "project");
  const { connection = [], settings = [] } = Object.groupBy(Object.entries(raw), ([key]) =>
    isConnectionKey(key) ? "connection" : "settings",
  );
  return { connection: Object.fromEntries(connection), settings: Object.fromEntries(settings) };
}

/** The connection fields of a stdio server, in the client's format. */
export function formatCommand({ argv, env, forwardedVariables }: ServeCommand, { client }: Scope): JsonObject {
  if (client.id === "opencode") return omitEmptyFields({ type: "local", command: argv, environment: env });
  const [command, ...args] = argv;
  return omitEmptyFields({ command, args, env, env_vars: forwardedVariables });
}

export function readCommand(raw: JsonObject): ServeCommand {
  const env = raw["env"] ?? raw["environment"];
  return {
    argv: [raw["command"], raw["args"] ?? []].flat().map(String),
    env: Object.fromEntries(Object.entries(isJsonObject(env) ? env : {}).map(([key, value]) => [key, String(value)])),
    forwardedVariables: [raw["env_vars"] ?? []].flat().map((item) => String(isJsonObject(item) ? item["name"] : item)),
  };
}

export function omitEmptyFields(fields: JsonObject): JsonObject {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}
