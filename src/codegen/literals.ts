import { isJsonObject } from "../runtime/core/json.ts";
import { escapeInvisible } from "../text/visible-text.ts";

// An editor would trim these lines, or git would treat them as conflict markers.
const UNSAFE_LINE = /[\t ]$|^(?:<{7}|={7}|>{7}|\|{7})/m;
const MATH_CONSTANTS = [Math.E, Math.LN10, Math.LN2, Math.LOG10E, Math.LOG2E, Math.PI, Math.SQRT1_2, Math.SQRT2];

/** Renders a string literal. All server text enters source code through this file. */
export function renderString(text: string): string {
  const isTemplate = (text.trim().includes("\n") || text.includes("${")) && !UNSAFE_LINE.test(text);
  return isTemplate ? `\`${escapeTemplateText(text)}\`` : renderQuotedString(text);
}

/** A single-line string literal, as keys and types require. */
export function renderQuotedString(text: string): string {
  // Linters report `${` in a quoted string as a mistyped template literal.
  return escapeInvisible(JSON.stringify(text)).replaceAll("${", () => "$\\u007b");
}

/** Escapes text for use inside a template literal. */
export function escapeTemplateText(text: string): string {
  return escapeInvisible(text.replace(/[\\`]|\$(?=\{)/g, "\\$&"));
}

/** The key of a property in an object literal. */
export function renderPropertyKey(name: string): string {
  return name === "then"
    ? "\n// biome-ignore lint/suspicious/noThenProperty: the server chose this key\nthen"
    : renderTypeKey(name);
}

/** The key of a property in an object type. */
export function renderTypeKey(name: string): string {
  // A plain `__proto__` key would set the object's prototype.
  if (name === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : renderQuotedString(name);
}

export function renderValue(value: unknown, renderText: (text: string) => string = renderString): string {
  if (typeof value === "string") return renderText(value);
  if (typeof value === "number") return renderNumber(value);
  if (Array.isArray(value)) return `[${value.map((item) => renderValue(item, renderText)).join(", ")}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${renderPropertyKey(key)}: ${renderValue(item, renderText)}`)
    .join(", ")} }`;
}

// Biome reports a literal such as 3.142 or 0.693 as an approximation of a `Math` constant.
function renderNumber(value: number): string {
  const fractionLength = /\.(\d{3,})$/.exec(String(value))?.[1]?.length;
  const isApproximation =
    fractionLength && MATH_CONSTANTS.some((constant) => Math.abs(Math.abs(value) - constant) < 10 ** -fractionLength);
  return isApproximation ? `Number("${value}")` : JSON.stringify(value);
}

/** An object literal that the formatter keeps at one member per line. */
export function renderObject(members: readonly string[]): string {
  return members.length === 0 ? "{}" : `{\n${members.join(",\n")}\n}`;
}
