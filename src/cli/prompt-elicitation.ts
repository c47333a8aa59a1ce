import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import type { InputAnswer, InputRequest } from "../runtime/session/pending-request.ts";
import { toSingleLine } from "../text/visible-text.ts";
import { type Context, printNotice } from "./context.ts";
import { readLine } from "./read-line.ts";

type FieldValue = string | number | boolean | string[];
type EnumOption = { value: string; title: string };

const YES_PATTERN = /^(?:y|yes|true)$/i;
const NO_PATTERN = /^(?:n|no|false)$/i;

/** Prompts for a form or URL elicitation, one line per field. End of input cancels it. */
export async function promptForElicitation(
  request: InputRequest,
  context: Context,
  signal: AbortSignal,
): Promise<InputAnswer> {
  async function promptForLine(text: string): Promise<string | undefined> {
    context.stderr.write(`${toSingleLine(text)} `);
    const line = await readLine(context.stdin, signal);
    if (line === undefined) context.stderr.write("\n");
    return line;
  }

  if (signal.aborted) return { action: "cancel" };
  printNotice(context, `The server "${request.server}" requests input: ${toSingleLine(request.message)}`);
  // The URL is printed in full and never opened automatically: the user decides whether to visit it.
  if (request.mode === "url") printNotice(context, `  ${toSingleLine(request.url)}`);
  const fields = request.mode === "url" ? [] : Object.entries<JsonObject>(request.requestedSchema.properties);
  const consentPrompt =
    request.mode === "url" ? "Will you open this URL?" : fields.length > 0 ? "Fill in the form?" : "Accept?";
  const consent = await promptForLine(`${consentPrompt} [y/N]`);
  if (consent === undefined) return { action: "cancel" };
  if (!YES_PATTERN.test(consent.trim())) return { action: "decline" };
  if (request.mode === "url") return { action: "accept" };

  const content = new Map<string, FieldValue>();
  for (const [name, field] of fields) {
    const isRequired = request.requestedSchema.required?.includes(name) === true && field["default"] === undefined;
    if (field["description"]) printNotice(context, `  ${toSingleLine(String(field["description"]))}`);
    for (const [index, { title }] of listEnumOptions(field).entries())
      printNotice(context, `  ${index + 1}. ${toSingleLine(title)}`);
    while (!content.has(name)) {
      const line = await promptForLine(`${field["title"] ?? name} (${describeField(field, isRequired)}):`);
      if (line === undefined) return { action: "cancel" };
      if (line === "" && !isRequired) break;
      const value = line === "" ? undefined : parseFieldValue(line, field);
      if (value === undefined)
        printNotice(context, `  Invalid value for "${toSingleLine(name)}". Try again, or press Ctrl-D to cancel.`);
      else content.set(name, value);
    }
  }
  return { action: "accept", content: Object.fromEntries(content) };
}

function listEnumOptions(field: JsonObject): EnumOption[] {
  const { enum: values, enumNames: titles, oneOf, anyOf, items } = field;
  if (isJsonObject(items)) return listEnumOptions(items);
  if (Array.isArray(values))
    return values.map((value, index) => ({ value, title: (Array.isArray(titles) && titles[index]) || value }));
  return ((oneOf ?? anyOf ?? []) as { const: string; title: string }[]).map((option) => ({
    value: option.const,
    title: option.title,
  }));
}

function getFieldBounds(field: JsonObject): [number | undefined, number | undefined] {
  const findBound = (...keys: string[]): number | undefined =>
    keys.map((key) => field[key]).find((value) => typeof value === "number");
  return [findBound("minimum", "minLength", "minItems"), findBound("maximum", "maxLength", "maxItems")];
}

function describeField(field: JsonObject, isRequired: boolean): string {
  const typeLabels: JsonObject = {
    boolean: "y/n",
    array: "comma-separated options",
    string: field["format"] ?? "text",
  };
  const type = String(field["type"]);
  const [minimum, maximum] = getFieldBounds(field);
  const unit = type === "string" ? " characters" : "";
  return [
    type === "string" && listEnumOptions(field).length > 0 ? "one option" : (typeLabels[type] ?? type),
    minimum !== undefined && `at least ${minimum}${unit}`,
    maximum !== undefined && `at most ${maximum}${unit}`,
    field["default"] === undefined ? !isRequired && "optional" : `default ${field["default"]}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function parseFieldValue(line: string, field: JsonObject): FieldValue | undefined {
  const [minimum = -Infinity, maximum = Infinity] = getFieldBounds(field);
  const checkBounds = (size: number, value: FieldValue): FieldValue | undefined =>
    size >= minimum && size <= maximum ? value : undefined;
  const options = listEnumOptions(field);
  const findOptionValue = (token: string): string | undefined =>
    (options.find(({ value }) => value === token) ?? options[Number(token) - 1])?.value;
  const text = line.trim();
  switch (field["type"]) {
    case "boolean":
      return YES_PATTERN.test(text) || (NO_PATTERN.test(text) ? false : undefined);
    case "integer":
    case "number": {
      const number = text === "" ? Number.NaN : Number(text);
      const isExact = field["type"] === "integer" ? Number.isSafeInteger(number) : Number.isFinite(number);
      return isExact ? checkBounds(number, number) : undefined;
    }
    case "array": {
      const selectedValues = [...new Set(text.split(",").map((token) => findOptionValue(token.trim())))];
      return selectedValues.every((value) => value !== undefined)
        ? checkBounds(selectedValues.length, selectedValues)
        : undefined;
    }
    default:
      return options.length > 0 ? findOptionValue(text) : checkBounds([...line].length, line);
  }
}
