import { dirname } from "node:path";
import type { ServerEntry } from "../config/declaration.ts";
import { extractSecrets } from "../config/extract-secrets.ts";
import { formatVariableName, isSecretValue } from "../config/secret-patterns.ts";
import {
  escapeTemplate,
  expandTilde,
  mapTemplates,
  parseTemplate,
  type TemplateLocation,
  type Variable,
} from "../config/template.ts";
import type { Scope } from "./scopes.ts";

const USER_HOME = "${userHome}";
const AUTHORIZATION_SCHEME = /^(?:bearer|basic|token) /i;

interface Replacement {
  /** The entry in mcpin's syntax. */
  entry: ServerEntry;
  /** The client's expression, such as `${input:token}`, for each variable of `entry`. */
  expressions: Map<string, string>;
}

/** Replaces each expression that the client expands by a variable, which the client then passes to `serve`. */
export function replaceExpressions(source: ServerEntry, scope: Scope): Replacement {
  const pattern = scope.client.variables?.pattern;
  const expressions = new Map<string, string>();
  const isProjectRoot = scope.kind === "project" && scope.root === dirname(scope.projectFile);

  function addVariable(baseName: string, expression: string, fallback?: string): string {
    let name = baseName;
    for (let suffix = 2; (expressions.get(name) ?? expression) !== expression; suffix++) name = `${baseName}_${suffix}`;
    expressions.set(name, expression);
    return formatVariable({ name, fallback });
  }

  function replaceExpression({ 0: expression, groups }: RegExpExecArray): string {
    if (groups?.["name"]) return addVariable(groups["name"], expression, groups["fallback"]);
    if (expression === "${/}" || expression === "${pathSeparator}") return "/";
    if (expression === USER_HOME || (expression === "${workspaceFolder}" && isProjectRoot)) return expression;
    // A file's path may be private.
    return addVariable(formatVariableName("", expression.replace(/(?<=\{file):.*/s, "")), expression);
  }

  function replaceText(text: string, location: TemplateLocation): string {
    // `readEntry` has replaced the `~` of a path.
    if (text.startsWith(USER_HOME) && ["command", "cwd", "envFile"].includes(location.field))
      return USER_HOME + replaceText(text.slice(USER_HOME.length), location);
    if (!pattern) return escapeTemplate(text);
    const literal = text.replace(pattern, "");
    const isPartlySecret =
      "key" in location &&
      literal !== text &&
      /\w/.test(literal.replace(AUTHORIZATION_SCHEME, "")) &&
      isSecretValue(location.key, literal);
    if (isPartlySecret) return addVariable(formatVariableName("", location.key), text);
    let replaced = "";
    let offset = 0;
    for (const match of text.matchAll(pattern)) {
      replaced += escapeTemplate(text.slice(offset, match.index)) + replaceExpression(match);
      offset = match.index + match[0].length;
    }
    replaced += escapeTemplate(text.slice(offset));
    return location.field === "args" && scope.client.variables?.hasWorkspaceFolder ? expandTilde(replaced) : replaced;
  }

  return { entry: removeSecretFallbacks(mapTemplates(source, replaceText)), expressions };
}

// The client applies the fallback, so `mcpin.json` needs it only for commands that run without the client.
function removeSecretFallbacks(entry: ServerEntry): ServerEntry {
  const mapVariables = (format: (variable: Variable) => string): ServerEntry =>
    mapTemplates(entry, (template) =>
      parseTemplate(template)
        .map((part) => (typeof part === "string" ? escapeTemplate(part) : format(part)))
        .join(""),
    );
  const withFallbacks = mapVariables((variable) => variable.fallback || formatVariable(variable));
  const secrets = [...extractSecrets(withFallbacks, "").values.values()];
  return mapVariables(({ name, fallback }) => {
    const isSecret = (text: string): boolean =>
      isSecretValue(name, text) || secrets.some((secret) => secret.includes(text) || text.includes(secret));
    return formatVariable({ name, fallback: fallback && isSecret(fallback) ? undefined : fallback });
  });
}

function formatVariable({ name, fallback }: Variable): string {
  return fallback === undefined ? `\${${name}}` : `\${${name}:-${fallback}}`;
}
