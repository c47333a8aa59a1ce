import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { startProcess } from "../../support/processes.ts";
import { repository } from "../../support/project.ts";
import { createToolDefinition } from "../../support/servers.ts";
import { createShellProject } from "../../support/shell-project.ts";

const SPECIAL_NAMES = ["x$(touch executed)", "x`touch executed`", "x'; touch executed; '", "x *"];

test.skipIf(process.platform === "win32")(
  "bash completes commands, options, servers and tools without starting a server",
  async () => {
    const names = ["read", "ns:write", "x\ninjected", "x\u001b[2J", ...SPECIAL_NAMES];
    const { project, server, declare } = createShellProject({ tools: names.map((name) => createToolDefinition(name)) });
    declare({ s: server.entry, unused: { ...server.entry, env: { UNUSED: "1" } } });
    project.write("other.json", { mcpServers: { elsewhere: server.entry } });
    await project.runExpectingSuccess(["list", "s", "--no-daemon"]);
    const executable = `#!/bin/sh\nexec "${process.execPath}" "${join(repository, "dist/bin/mcpin.cjs")}" "$@"\n`;
    chmodSync(project.write("bin/mcpin", executable), 0o755);

    const cases = [
      ["co", ["completion"]],
      ["completion z", ["zsh"]],
      ["batch --co", ["--concurrency", "--config"]],
      ["call --session a ''", ["s", "unused"]],
      ["--config = other.json list ''", ["elsewhere"]],
      ["describe s read ns : w", ["write"]],
      ["call s x", SPECIAL_NAMES],
      ["call unused ''", []],
      ["call absent ''", []],
    ];
    // `eval` parses the candidates as bash would once they are on the command line.
    const script = `eval "$(mcpin completion bash)"
    complete -p mcpin
    print_completions() { COMP_WORDS=(mcpin "$@"); COMP_CWORD=$#; _mcpin; eval "set -- \${COMPREPLY[*]}"; (IFS='|'; echo "$*"); }
    ${cases.map(([line]) => `print_completions ${line}`).join("\n")}`;
    const env = { ...project.env, PATH: project.path("bin") + delimiter + project.env.PATH };
    const { stdout, stderr } = await startProcess("bash", ["--norc", "-c", script], { cwd: project.root, env }).done;
    expect(stdout.split("\n").slice(0, -1)).toEqual([
      "complete -o default -F _mcpin mcpin",
      ...cases.map(([, expected]) => expected.join("|")),
    ]);
    expect([stderr, project.exists("executed"), server.events("start").length]).toEqual(["", false, 1]);
  },
);
