import { normalize } from "node:path";
import type { Policy } from "../config/policy/policy.ts";
import { fillTemplate, parseTemplate, type Variable } from "../config/template.ts";
import { findVariable, getDirectoryVariable, getEnvFilePath } from "../config/variables.ts";
import { toCanonicalJson } from "../runtime/core/canonical-json.ts";
import { createVariableReader, type Environment } from "../runtime/core/environment.ts";
import { mapLeaves } from "../runtime/core/json.ts";
import type { Secrets } from "../runtime/core/secrets.ts";
import { parseBoundValue } from "../runtime/policy/bound-values.ts";
import type { BoundValue } from "./effective-policy.ts";

/** Expands the variables of a bound value, and adds their values to `secrets`. Throws `missing_variable` if one is unset. */
export function expandBoundValue(
  { value, isJsonText, declaration }: BoundValue,
  env: Environment,
  secrets: Secrets,
): unknown {
  if (!declaration) return value;
  const expanded = mapStrings(value, (template) =>
    fillTemplate(template, ({ name, fallback }) => {
      const source = {
        server: declaration.name,
        findVariable: (variable: string) => findVariable(variable, declaration, env),
        configPath: declaration.file,
        envFilePath: getEnvFilePath(declaration),
      };
      return getDirectoryVariable(name, declaration, env) ?? createVariableReader(source, secrets)(name, fallback);
    }),
  );
  return isJsonText ? parseBoundValue(expanded as string) : expanded;
}

/** Whether two sources bind an argument alike. A skill's copy of a policy has its own path to the project's root. */
export function isSameBoundValue(first: BoundValue, second: BoundValue): boolean {
  const serialize = ({ value, declaration }: BoundValue): string =>
    toCanonicalJson(
      mapStrings(value, (text) =>
        declaration && text.includes("${workspaceFolder}")
          ? normalize(text.replaceAll("${workspaceFolder}", () => declaration.root))
          : text,
      ),
    );
  return serialize(first) === serialize(second);
}

/** The variables in the bound values of `policy`. */
export function listBoundVariables({ toolOverrides = {} }: Policy): Variable[] {
  const templates: string[] = [];
  mapLeaves(
    Object.values(toolOverrides).map(({ bind }) => bind),
    (leaf) => typeof leaf === "string" && templates.push(leaf),
  );
  return templates.flatMap(parseTemplate).filter((part) => typeof part !== "string");
}

/** Replaces each string in a JSON value. */
export function mapStrings(value: unknown, replace: (text: string) => string): unknown {
  return mapLeaves(value, (leaf) => (typeof leaf === "string" ? replace(leaf) : leaf));
}
