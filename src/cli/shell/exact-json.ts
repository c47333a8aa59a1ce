import { decodeBigNumbers, encodeBigNumbersInText, isIntegerLiteral } from "../../runtime/core/big-numbers.ts";
import { isJsonObject, type JsonObject, mapLeaves } from "../../runtime/core/json.ts";
import { describeError, McpinError } from "../../runtime/errors.ts";

/** Like `JSON.parse`, but an integer beyond 2^53 becomes a `bigint`, and a decimal that would be rounded a placeholder. */
export function parseExactJson(text: string): unknown {
  // The original text is parsed first, because encoding can turn an error such as a leading zero into valid JSON.
  const value: unknown = JSON.parse(text);
  const encodedText = encodeBigNumbersInText(text);
  return mapLeaves(
    encodedText === text ? value : decodeBigNumbers(JSON.parse(encodedText), toArgumentValue),
    convertRoundNumber,
  );
}

/** Parses a JSON object. `subject` starts the message of the `invalid_input` error. */
export function parseJsonObject(text: string, subject: string): JsonObject {
  let value: unknown;
  try {
    value = parseExactJson(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    const issue = error instanceof RangeError ? "it is nested too deeply" : describeError(error);
    throw new McpinError("invalid_input", `${subject} must be a JSON object, but could not be parsed: ${issue}`);
  }
  if (isJsonObject(value)) return value;
  throw new McpinError("invalid_input", `${subject} must be a JSON object, such as {"key": "value"}.`);
}

/** The `longNumber` option of a call: a placeholder that `stringifyExactly` prints as the server's original literal. */
export function preserveNumberLiteral(literal: string): unknown {
  return JSON.parse(encodeBigNumbersInText(literal));
}

function toArgumentValue(literal: string): unknown {
  return isIntegerLiteral(literal) ? BigInt(literal) : preserveNumberLiteral(literal);
}

// 1e18 is exact, but exceeds the safe integer range in which a `number` may be sent.
function convertRoundNumber(leaf: unknown): unknown {
  if (typeof leaf !== "number" || Math.abs(leaf) <= Number.MAX_SAFE_INTEGER || Math.abs(leaf) >= 1e21) return leaf;
  return BigInt(String(leaf));
}
