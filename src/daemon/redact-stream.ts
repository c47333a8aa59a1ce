import { redact, type Secrets } from "../runtime/core/secrets.ts";

const MAX_UNREDACTED_PREFIX_LENGTH = 3;

export interface Redactor {
  write(chunk: string): void;
  /** Ends the stream, and writes the buffered suffix. */
  flush(): void;
}

/** Redacts `secrets` in chunked text. A suffix that may be the prefix of a secret is buffered until the next chunk. */
export function createRedactor(secrets: Secrets, writeText: (text: string) => void): Redactor {
  let pendingText = "";
  return {
    write(chunk) {
      const text = pendingText + chunk;
      const splitIndex = findSplitIndex(text, [...secrets.keys()]);
      pendingText = text.slice(splitIndex);
      if (splitIndex > 0) writeText(redact(text.slice(0, splitIndex), secrets));
    },
    flush() {
      // A server may exit after writing only part of a secret.
      if (pendingText) writeText(pendingText.length > MAX_UNREDACTED_PREFIX_LENGTH ? "***" : pendingText);
      pendingText = "";
    },
  };
}

function findSplitIndex(text: string, secrets: readonly string[]): number {
  let splitIndex = Math.min(text.length, ...secrets.map((secret) => findPartialSecretIndex(text, secret)));
  // The suffix of a complete secret may be the prefix of another, and must not be split from it.
  for (const secret of secrets) {
    const index = splitIndex === text.length ? -1 : text.indexOf(secret, splitIndex - secret.length + 1);
    if (index !== -1 && index < splitIndex) splitIndex = index;
  }
  return splitIndex;
}

function findPartialSecretIndex(text: string, secret: string): number {
  for (let index = Math.max(0, text.length - secret.length + 1); index < text.length; index++) {
    if (text[index] === secret[0] && secret.startsWith(text.slice(index))) return index;
  }
  return text.length;
}
