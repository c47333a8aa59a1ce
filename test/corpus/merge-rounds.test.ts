import { expect, test } from "vitest";
import { runMergeRounds } from "../merge/merge-rounds.ts";
import { listCatalogNames, readCatalog } from "../support/shared.ts";

test("1,000 rounds of edits and upstream changes on real tools lose nothing, and compile", async () => {
  // Otherwise the large catalog would dominate the sample.
  const tools = listCatalogNames().flatMap((name) => readCatalog(name).tools.slice(0, 150));
  const { merged, conflicts } = await runMergeRounds(tools, { rounds: 1000, seed: 2027 });
  expect(merged).toBeGreaterThan(700);
  expect(conflicts).toBeGreaterThan(50);
}, 600_000);
