import { expect, test } from "vitest";
import { resolveRoute } from "./route.ts";

test.each([
  ["call s t", "launch"],
  ["--json -c add call s t", "launch"],
  ["--config=add status", "connect"],
  ["call s t -- --help", "launch"],
  ["-c call add", undefined],
  ["add -- call", undefined],
  ["call s t --no-daemon", undefined],
  ["status --no-daemon", "connect"],
  ["call --help", undefined],
  ["call s t --help", "launch"],
  ["call s t -c /dev/fd/63", undefined],
  ["call s t -c /dev/shm/mcpin.json", "launch"],
  ["constructor", undefined],
])("the route of `%s` is %s", (line, route) => {
  expect(resolveRoute(line.split(" "), { call: "launch", status: "connect" })).toBe(route);
});
