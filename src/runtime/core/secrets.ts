/** Values to keep out of messages and logs, each mapped to its placeholder. */
export type Secrets = Map<string, string>;

// Redacting "1" or "true" would corrupt messages and protect nothing.
const MIN_SECRET_LENGTH = 6;
const MIN_LINE_LENGTH = 24;

/** Registers `value` in each encoding in which a server or a URL may repeat it. */
export function addSecret(secrets: Secrets, value: string, placeholder: string): void {
  const token = value.replace(/^(?:bearer|basic|token) +/i, "");
  const queryEncoded = new URLSearchParams({ v: token }).toString().slice(2);
  const encodings = [
    token,
    JSON.stringify(token).slice(1, -1),
    queryEncoded,
    queryEncoded.replaceAll("+", "%20"),
    // A value in a URL reaches the server decoded.
    new URLSearchParams(`v=${token.replace(/[&+]/g, encodeURIComponent)}`).get("v") ?? "",
    // A multiline key may be logged one line at a time.
    ...token.split("\n").flatMap((line) => (line.length >= MIN_LINE_LENGTH ? line.trim() : [])),
  ];
  for (const encoded of encodings) if (encoded.length >= MIN_SECRET_LENGTH) secrets.set(encoded, placeholder);
}

export function redact(text: string, secrets: Secrets): string {
  // Longest first, so that a secret which contains another is replaced completely.
  const ordered = [...secrets].sort(([a], [b]) => b.length - a.length);
  return ordered.reduce((redacted, [value, placeholder]) => redacted.split(value).join(placeholder), text);
}
