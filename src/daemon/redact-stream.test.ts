import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redact } from "../runtime/core/secrets.ts";
import { createRedactor } from "./redact-stream.ts";

const SECRETS = new Map([
  ["secret-s", "${A}"],
  ["secret-s-longer", "${B}"],
  ["token-se", "${C}"],
  ["line\nbreak", "${D}"],
]);

function redactChunks(chunks) {
  let written = "";
  const redactor = createRedactor(SECRETS, (text) => {
    written += text;
  });
  for (const chunk of chunks) redactor.write(chunk);
  redactor.flush();
  return written;
}

test("text is redacted identically for any chunk boundaries", async () => {
  const token = fc.constantFrom(...SECRETS.keys(), "secret", "sec", "s", "token-", "-longer", " ", "\n");
  await fc.assert(
    fc.property(fc.array(token), fc.array(fc.nat(80)), (tokens, offsets) => {
      const text = `${tokens.join("")}.`;
      const boundaries = [0, ...offsets.sort((a, b) => a - b), text.length];
      expect(redactChunks(boundaries.slice(1).map((end, index) => text.slice(boundaries[index], end)))).toBe(
        redact(text, SECRETS),
      );
    }),
    { seed: 3, numRuns: 2000 },
  );
});

test("a partial secret at the end of the stream is redacted", () => {
  expect(redactChunks(["key: secre"])).toBe("key: ***");
});
