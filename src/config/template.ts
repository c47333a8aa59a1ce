import type { ServerEntry } from "./declaration.ts";
import { mapOAuthTemplates } from "./oauth-settings.ts";

// A fallback ends at the next `${`, which keeps the search linear.
const VARIABLE = /\$\{(?:\$|(?:env:)?([A-Za-z_]\w*)(?::-([^$}]*(?:\$(?!\{)[^$}]*)*))?)\}/g;

export interface Variable {
  name: string;
  fallback: string | undefined;
}

/** Literal text, or a `${NAME}`, `${env:NAME}` or `${NAME:-fallback}`. */
export type TemplatePart = string | Variable;

/** Splits a string at its variables. `${$}` is a literal dollar sign. */
export function parseTemplate(template: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let literal = "";
  let offset = 0;
  for (const { 0: match, 1: name, 2: fallback, index } of template.matchAll(VARIABLE)) {
    literal += template.slice(offset, index);
    offset = index + match.length;
    if (name === undefined) literal += "$";
    else {
      parts.push(literal, { name, fallback });
      literal = "";
    }
  }
  return [...parts, literal + template.slice(offset)].filter((part) => part !== "");
}

/** Returns the template that expands to exactly `text`. */
export function escapeTemplate(text: string): string {
  return text.replaceAll("${", () => "${$}{");
}

/** Replaces the `~` of a template that starts with `~/` by `${userHome}`. */
export function expandTilde(template: string): string {
  return template.replace(/^~(?=[\\/]|$)/, () => "${userHome}");
}

/** Replaces each variable in `template`. The result of `getValue` is not expanded again. */
export function fillTemplate(template: string, getValue: (variable: Variable) => string): string {
  if (!template.includes("${")) return template;
  return parseTemplate(template)
    .map((part) => (typeof part === "string" ? part : getValue(part)))
    .join("");
}

/** The variables that an entry uses. */
export function listVariables(entry: ServerEntry): Variable[] {
  const parts: TemplatePart[][] = [];
  mapTemplates(entry, (text) => {
    parts.push(parseTemplate(text));
    return text;
  });
  return parts.flat().filter((part) => typeof part !== "string");
}

/** The location of a string in an entry. `key` is the name of the header, variable or OAuth setting. */
export type TemplateLocation =
  | { field: "command" | "cwd" | "envFile" | "url" }
  | { field: "args"; index: number }
  | { field: "env" | "headers" | "oauth"; key: string };

/** Copies `entry`, applying `replace` to each string that may contain variables. */
export function mapTemplates<Entry extends ServerEntry>(
  entry: Entry,
  replace: (text: string, location: TemplateLocation) => string,
): Entry {
  const mapValues = (values: Record<string, string>, field: "env" | "headers"): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, replace(value, { field, key })]));
  const source: ServerEntry = entry;
  if ("url" in source) {
    return {
      ...entry,
      url: replace(source.url, { field: "url" }),
      headers: mapValues(source.headers, "headers"),
      ...(source.oauth && {
        oauth: mapOAuthTemplates(source.oauth, (text, key) => replace(text, { field: "oauth", key })),
      }),
    };
  }
  return {
    ...entry,
    command: replace(source.command, { field: "command" }),
    args: source.args.map((arg, index) => replace(arg, { field: "args", index })),
    env: mapValues(source.env, "env"),
    cwd: source.cwd && replace(source.cwd, { field: "cwd" }),
    ...(source.envFile && { envFile: replace(source.envFile, { field: "envFile" }) }),
  };
}
