import type { TemplatePart, Variable } from "../config/template.ts";
import { escapeTemplateText, renderQuotedString } from "./literals.ts";
import type { Target } from "./module-writer.ts";

/** The string expression for a parsed template. */
export function renderTemplateParts(
  parts: readonly TemplatePart[],
  renderVariable: (variable: Variable) => string,
): string {
  const [firstPart = ""] = parts;
  if (parts.length <= 1)
    return typeof firstPart === "string" ? renderQuotedString(firstPart) : renderVariable(firstPart);
  return `\`${parts.map((part) => (typeof part === "string" ? escapeTemplateText(part) : `\${${renderVariable(part)}}`)).join("")}\``;
}

/** The call that reads a variable, where `env` is a `ReadVariable`. */
export function renderEnvCall({ name, fallback }: Variable): string {
  return `env(${[name, fallback ?? []].flat().map(renderQuotedString).join(", ")})`;
}

/** The expression for a file's own location. A package may become a module later, and `tsc` would not notice. */
export function renderProjectFile({ isCommonJs }: Target): string {
  return isCommonJs ? 'typeof __filename === "string" ? __filename : undefined' : "import.meta.url";
}
