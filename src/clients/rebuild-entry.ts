import type { HttpEntry, ServerEntry } from "../config/declaration.ts";
import { fillTemplate, parseTemplate, type Variable } from "../config/template.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { McpinError } from "../runtime/errors.ts";
import type { Scope } from "./scopes.ts";
import { formatCommand, omitEmptyFields } from "./serve-fields.ts";

/** Rebuilds a client's connection fields from the pinned `entry` and the `env` that the client passes to `serve`. */
export function rebuildConnection(entry: ServerEntry, env: Record<string, string>, scope: Scope): JsonObject {
  const { client } = scope;
  const formatVariable = ({ name }: Variable): string => {
    const isDirectory = name === "workspaceFolder" || name === "userHome";
    if (isDirectory && client.variables?.hasWorkspaceFolder) return `\${${name}}`;
    if (name === "userHome") return "~";
    const value = isDirectory ? undefined : (env[name] ?? client.variables?.formatReference(name));
    if (value !== undefined) return value;
    throw new McpinError("invalid_config", `${client.title} cannot expand the variable ${name}.`, { variable: name });
  };
  const fill = (template: string): string => fillTemplate(template, formatVariable);
  const fillValues = (pairs: [string, string][]): Record<string, string> =>
    Object.fromEntries(pairs.map(([key, template]) => [key, fill(template)]));
  // Codex has no templates. It names a variable in a dedicated field instead.
  const findForwardedVariable = (template: string, prefix = ""): string | undefined => {
    const [part, ...rest] = template.startsWith(prefix) ? parseTemplate(template.slice(prefix.length)) : [];
    const isForwarded = client.id === "codex" && typeof part === "object" && rest.length === 0 && !(part.name in env);
    return isForwarded ? part.name : undefined;
  };

  if ("command" in entry) {
    const { forwarded = [], literal = [] } = Object.groupBy(Object.entries(entry.env), ([key, template]) =>
      findForwardedVariable(template) === key ? "forwarded" : "literal",
    );
    const argv = [entry.command, ...entry.args].map(fill);
    const command = { argv, env: fillValues(literal), forwardedVariables: forwarded.map(([key]) => key) };
    const cwd = scope.kind === "project" ? entry.cwd : undefined;
    return {
      ...formatCommand(command, scope),
      ...omitEmptyFields({ cwd: cwd && fill(cwd), envFile: entry.envFile && fill(entry.envFile) }),
    };
  }
  const tokenVariable = findForwardedVariable(entry.headers["Authorization"] ?? "", "Bearer ");
  const { forwarded = [], literal = [] } = Object.groupBy(
    Object.entries(entry.headers).filter(([key]) => !(tokenVariable && key === "Authorization")),
    ([, template]) => (findForwardedVariable(template) ? "forwarded" : "literal"),
  );
  return omitEmptyFields({
    ...formatUrl(fill(entry.url), entry, scope),
    [client.id === "codex" ? "http_headers" : "headers"]: fillValues(literal),
    env_http_headers: Object.fromEntries(forwarded.map(([key, template]) => [key, findForwardedVariable(template)])),
    bearer_token_env_var: tokenVariable,
  });
}

function formatUrl(url: string, { type }: HttpEntry, { client }: Scope): JsonObject {
  switch (client.id) {
    case "claude-code":
    case "vscode":
      return { type: type ?? "http", url };
    case "opencode":
      return { type: "remote", url };
    case "gemini":
      return type ? { type, url } : { httpUrl: url };
    case "windsurf":
      return { serverUrl: url };
    default:
      return { url };
  }
}
