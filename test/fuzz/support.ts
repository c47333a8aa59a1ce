import * as fc from "fast-check";
import { expect } from "vitest";
import { isMcpinError } from "../../src/runtime/errors.ts";

/** `FUZZ_SCALE=50 npx vitest run test/fuzz` runs 50 times as many inputs. */
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const MAX_CPU_TIME_MS = 1000;

export const TIMEOUT_MS = 60_000 * SCALE;

/** Asserts that `check` promptly returns or throws an `McpinError` for each input, and that it returns for some. */
export async function assertHandlesInputs(arbitrary, check, { runCount = 200, examples = [] as unknown[] } = {}) {
  let resultCount = 0;
  const property = fc.asyncProperty(arbitrary, async (input) => {
    if (await runPromptly(() => check(input))) resultCount++;
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: runCount * SCALE,
    examples: examples.map((input): [unknown] => [input]),
  });
  expect(resultCount).toBeGreaterThan(0);
}

/** Returns whether `run` had a result. It measures CPU time, which does not depend on the machine's load. */
export async function runPromptly(run) {
  const start = process.threadCpuUsage();
  try {
    await run();
    return true;
  } catch (error) {
    if (!isMcpinError(error)) throw error;
    return false;
  } finally {
    expect(process.threadCpuUsage(start).user / 1000).toBeLessThan(MAX_CPU_TIME_MS);
  }
}

export const joinTokens = (tokens: string[], separator = "") =>
  fc.array(fc.constantFrom(...tokens), { maxLength: 12 }).map((items) => items.join(separator));

/** `text` with up to three spans replaced by a token. */
export const mutateText = (text: string, tokens: string[]) =>
  fc
    .array(fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(4), fc.constantFrom("", ...tokens)), { maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (source, [index, length, token]) => source.slice(0, index) + token + source.slice(index + length),
        text,
      ),
    );

export const KEYS = ["a", "b", "", "__proto__", "constructor", "toString", "a.b"];

const jsonValues = fc.oneof(
  fc.constantFrom<unknown>(null, true, 0, -1, 1.5, "", "*", "(", "${", [], [null], {}, { toString: 1 }),
  fc.jsonValue({ maxDepth: 2 }),
);

/** `sample` with one or two nested values replaced, deleted or moved to another key. */
export function mutateJson(sample: object) {
  const listPaths = (value, path: string[]) =>
    Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, child]) => [
      [...path, key],
      ...listPaths(child, [...path, key]),
    ]);
  const edit = fc.tuple(
    fc.noBias(fc.constantFrom<string[]>(...listPaths(sample, []))),
    fc.option(jsonValues, { nil: undefined }),
    fc.option(fc.constantFrom(...KEYS), { nil: undefined, freq: 2 }),
  );
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => {
    const copy = structuredClone(sample);
    for (const [path, value, otherKey] of edits) {
      const parent = path.slice(0, -1).reduce((object, key) => object?.[key], copy);
      if (typeof parent === "object" && parent !== null)
        Object.defineProperty(parent, otherKey ?? (path.at(-1) as string), {
          value: structuredClone(value),
          enumerable: true,
          configurable: true,
        });
    }
    return JSON.parse(JSON.stringify(copy));
  });
}
