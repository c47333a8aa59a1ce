import { expect, test } from "vitest";
import { createRepositoryCopy } from "./support/repository.ts";

test("in a fresh clone, the README's demo command runs an agent loop", async () => {
  const { stdout } = await (await createRepositoryCopy()).run("npm ci && npm run demo");
  expect(stdout).toMatch(/\[FILE\] shopping\.txt.*oats\nlemons/s);
});
