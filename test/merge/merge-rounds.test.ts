import { expect, test } from "vitest";
import { createToolDefinition } from "../support/servers.ts";
import { runBranchRounds } from "./branch-rounds.ts";
import { runMergeRounds } from "./merge-rounds.ts";

const createStringSchema = (description) => ({ type: "string", description });
const placeSchema = {
  type: "object",
  properties: { city: createStringSchema("Its name"), near: { $ref: "#/$defs/Place" } },
};
const tools = [
  createToolDefinition("one", { query: createStringSchema("What to find") }),
  createToolDefinition("flat", {
    path: { ...createStringSchema("Where"), maxLength: 900 },
    "max-depth": { type: "integer", default: 3 },
    mode: { type: "string", enum: ["read", "write"] },
    tags: { type: "array", items: createStringSchema("A tag") },
  }),
  {
    name: "nested",
    description: "Plans a trip.\n\nIt's `slow`.",
    inputSchema: {
      type: "object",
      properties: {
        from: { $ref: "#/$defs/Place" },
        options: { type: "object", properties: { fast: { type: "boolean" } } },
        stops: { type: "array", items: { type: "number" }, uniqueItems: true },
      },
      required: ["from"],
      $defs: { Place: placeSchema },
    },
    outputSchema: { type: "object", properties: { hours: { type: "number" } } },
  },
];

test("random edits and upstream changes both survive, and the results compile", async () => {
  const formatters = ["none", "crlf", "narrow", "wide", "windows"];
  const { merged, conflicts } = await runMergeRounds(tools, { rounds: 60, seed: 1, formatters });
  expect(merged).toBeGreaterThan(30);
  expect(conflicts).toBeGreaterThan(3);
});

test("random edits and updates on two git branches all survive the merge and the next update", async () => {
  const { merged, conflicts, gitConflicts } = await runBranchRounds(tools.slice(1), { rounds: 40, seed: 1 });
  expect(merged).toBeGreaterThan(20);
  expect(conflicts).toBeGreaterThan(0);
  expect(gitConflicts).toBeGreaterThan(conflicts);
});
