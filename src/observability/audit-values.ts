import { decodeBigNumbers } from "../runtime/core/big-numbers.ts";
import { isJsonObject } from "../runtime/core/json.ts";

const MAX_VALUE_CHARACTERS = 16_384;
// These end the name of a credential in any case style: "password", "api_key", "accessToken". "max_tokens" is not one.
const SECRET_KEY =
  /(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|private|secret)[-_]?key|authorization|cookie|credentials?)$/i;

/** A call's arguments or result as the audit log stores them: redacted, and replaced by a marked prefix if too long. */
export function toAuditValue(value: unknown, redact: (text: string) => string): unknown {
  if (value === undefined) return undefined;
  let json: string;
  try {
    json = JSON.stringify(redactValue(decodeBigNumbers(value, String), redact));
  } catch {
    return { omitted: "not JSON" };
  }
  if (json.length <= MAX_VALUE_CHARACTERS) return JSON.parse(json);
  return { truncated: json.slice(0, MAX_VALUE_CHARACTERS), characterCount: json.length };
}

function redactValue(value: unknown, redact: (text: string) => string): unknown {
  if (JSON.isRawJSON(value)) return redact(value.rawJSON);
  if (Array.isArray(value)) return value.map((item) => redactValue(item, redact));
  if (value instanceof Date) return value;
  if (isJsonObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        redact(key),
        SECRET_KEY.test(key) ? "***" : redactValue(item, redact),
      ]),
    );
  if (typeof value === "string" || typeof value === "bigint") return redact(String(value));
  // A secret may consist of digits.
  return typeof value === "number" && redact(String(value)) !== String(value) ? redact(String(value)) : value;
}
