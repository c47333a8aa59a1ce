import { encodeBigNumbersInText } from "../core/big-numbers.ts";

/**
 * Converts the text of a bound value, such as a variable's, for an argument that does not accept strings.
 * Big numbers keep their digits. Text that is not JSON is returned unchanged, for validation to reject.
 * @param text The bound value with its variables expanded.
 */
export function parseBoundValue(text: string): unknown {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return JSON.parse(encodeBigNumbersInText(text));
}
