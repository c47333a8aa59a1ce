import { expect, test } from "vitest";
import { isVisibleToModel } from "../catalog.ts";
import { compareTools } from "./compare-tools.ts";

const createTool = (visibility) => ({
  name: "ui_get",
  inputSchema: { type: "object" },
  ...(visibility && { _meta: { ui: { visibility } } }),
});

test.each([
  [undefined, true],
  [["model"], true],
  [["app", "model"], true],
  ["app", true],
  [["app"], false],
  [[], false],
])("with visibility %j, isVisibleToModel returns %s", (visibility, expected) => {
  expect(isVisibleToModel(createTool(visibility))).toBe(expected);
});

test.each([
  [undefined, ["app"], "breaking"],
  [["model"], [], "breaking"],
  [["app"], undefined, "privilege"],
  [["app"], ["app", "model"], "privilege"],
  [["model"], ["model", "app"], "privilege"],
  [undefined, ["model"], "privilege"],
  [undefined, ["app", "model"], "additive"],
])("a change of visibility from %j to %j is %s", (before, after, expected) => {
  expect(compareTools(createTool(before), createTool(after)).map((change) => change.class)).toEqual([expected]);
});
