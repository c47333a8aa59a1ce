import { McpinError } from "../errors.ts";
import { isJsonObject, type JsonObject, mapLeaves } from "./json.ts";

// JSON.parse rounds integers beyond 2^53 and decimals beyond 15 to 17 digits, so they pass through the MCP client
// encoded as prefixed strings. The prefix is random so that no ordinary string can be mistaken for one.
let numberPrefix: string | undefined;

function getNumberPrefix(): string {
  // Created on first use: edge runtimes forbid randomness while a module loads.
  numberPrefix ??= `number-${crypto.randomUUID()}:`;
  return numberPrefix;
}

/** Encodes each `bigint` of a call's arguments. Throws for a number that has already lost precision. */
export function encodeBigIntArguments(args: JsonObject): JsonObject {
  return mapLeaves(args, (leaf) => {
    if (typeof leaf === "bigint") return getNumberPrefix() + leaf;
    if (typeof leaf !== "number" || isExactNumber(leaf)) return leaf;
    throw new McpinError(
      "invalid_arguments",
      `The argument ${leaf} cannot be represented exactly as a JavaScript number (the integer limit is 2^53), so nothing was sent. Pass it as a string if the tool allows one, or use \`mcpin call\`.`,
    );
  }) as JsonObject;
}

/** Converts the encoded numbers in outgoing JSON text to number literals. */
export function decodeBigNumbersInText(json: string): string {
  if (numberPrefix === undefined || !json.includes(numberPrefix)) return json;
  return json.replace(new RegExp(`"${numberPrefix}([\\d.eE+-]+)"`, "g"), "$1");
}

/** Serializes `value` with its encoded numbers as number literals. */
export function stringifyExactly(value: unknown, indent?: number): string {
  return decodeBigNumbersInText(JSON.stringify(value, undefined, indent));
}

/** Replaces each encoded number in `value` with `convert(literal)`. */
export function decodeBigNumbers(value: unknown, convert: (literal: string) => unknown = convertLiteral): unknown {
  const prefix = numberPrefix;
  if (prefix === undefined) return value;
  return mapLeaves(value, (leaf) =>
    typeof leaf === "string" && leaf.startsWith(prefix) ? convert(leaf.slice(prefix.length)) : leaf,
  );
}

/** Encodes the big numbers of a tool result, given the message's source text. Without any, it returns `message` itself. */
export function encodeBigNumbersInMessage(message: unknown, json: string): unknown {
  const parent = findResultParent(message);
  // Most results are text, which need not be searched.
  const encoded = parent && containsNumber(parent["result"]) ? encodeBigNumbersInText(json) : json;
  if (!parent || encoded === json) return message;
  parent["result"] = findResultParent(JSON.parse(encoded))?.["result"];
  return { ...(message as JsonObject) };
}

/** Encodes every number in valid JSON text that JavaScript would round. */
export function encodeBigNumbersInText(json: string): string {
  const token = /"|(?<![\d.eE+-])-?\d(?:[\d.]{15,}(?:[eE][+-]?\d+)?|[\d.]*[eE][+-]?\d{3,})/g;
  let encoded = "";
  let copiedLength = 0;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    if (match[0] === '"') token.lastIndex = findStringEnd(json, match.index);
    else if (isRounded(match[0])) {
      encoded += `${json.slice(copiedLength, match.index)}"${getNumberPrefix()}${match[0]}"`;
      copiedLength = token.lastIndex;
    }
  }
  return copiedLength === 0 ? json : encoded + json.slice(copiedLength);
}

export function isIntegerLiteral(literal: string): boolean {
  return /^-?\d+$/.test(literal);
}

// The digits of an integer may be an identifier. A decimal is more useful as the nearest number.
function convertLiteral(literal: string): unknown {
  return isIntegerLiteral(literal) ? literal : Number(literal);
}

function isRounded(literal: string): boolean {
  if (isIntegerLiteral(literal)) return !Number.isSafeInteger(Number(literal));
  const shortest = String(Number(literal));
  return shortest !== literal && getSignificantDigits(shortest) !== getSignificantDigits(literal);
}

function getSignificantDigits(literal: string): string {
  return /^[-0.]*((?:[\d.]*[1-9])?)/.exec(literal)?.[1]?.replace(".", "") ?? "";
}

function containsNumber(result: unknown): boolean {
  for (const pending = [result]; pending.length > 0;) {
    const value = pending.pop();
    if (typeof value === "number") return true;
    if (typeof value === "object" && value !== null) for (const item of Object.values(value)) pending.push(item);
  }
  return false;
}

function isExactNumber(value: number): boolean {
  const magnitude = Math.abs(value);
  // 6.02e23 is a measurement, not an identifier that lost its last digits.
  return (
    magnitude <= Number.MAX_SAFE_INTEGER ||
    (magnitude >= 1e21 && magnitude < Infinity && Number(magnitude.toPrecision(15)) === magnitude)
  );
}

function findStringEnd(json: string, start: number): number {
  for (
    let quoteIndex = json.indexOf('"', start + 1);
    quoteIndex !== -1;
    quoteIndex = json.indexOf('"', quoteIndex + 1)
  ) {
    let previousIndex = quoteIndex - 1;
    while (json[previousIndex] === "\\") previousIndex--;
    if ((quoteIndex - previousIndex) % 2 === 1) return quoteIndex + 1;
  }
  return json.length;
}

// A task's result is nested one level deeper than a call's.
function findResultParent(message: unknown): JsonObject | undefined {
  if (!isJsonObject(message)) return undefined;
  const { result } = message;
  return isJsonObject(result) && ("structuredContent" in result || "content" in result)
    ? message
    : findResultParent(result);
}
