import { join } from "node:path";
import { expect, test } from "vitest";
import { createShellProject, waitUntil } from "../support/shell-project.ts";

test("a server that floods its stdout does not delay another server's calls", async () => {
  const { project, server, declare, output } = createShellProject();
  declare({
    s: server.entry,
    flood: { command: process.execPath, args: [join(import.meta.dirname, "fixture-server.mjs")] },
  });
  const notification = { jsonrpc: "2.0", method: "notifications/message", params: { level: "info", data: "x" } };
  const lines = ["a log line", '{"malformed": ', JSON.stringify(notification)];
  for (const [index, line] of lines.entries()) {
    const completions = [];
    const args = { line, started: `started-${index}`, release: `release-${index}` };
    const floodCall = project
      .mcpin(["call", "flood", "run", JSON.stringify(args)])
      .then(({ code }) => completions.push(`flood: exit ${code}`));
    await waitUntil(() => project.exists(args.started));
    // The flood ends only after this call, so a daemon that serves the flood first times out.
    completions.push(`count: ${await output(["count"])}`);
    project.write(args.release, "");
    await floodCall;
    expect(completions).toEqual([`count: ${index + 1}`, "flood: exit 0"]);
  }
});
