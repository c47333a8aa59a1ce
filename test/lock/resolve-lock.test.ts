import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { createConfigProject, renderSkillFile } from "../support/config.ts";
import { createToolDefinition } from "../support/servers.ts";

const tools = [createToolDefinition("safe"), createToolDefinition("risky")];
const PINNED = "safe The safe tool\n";

test("a lock applies to its command in a skill and in a -c file, as the lock describes it", async () => {
  const { project, server, runExpectingUsageError } = createConfigProject({ tools });
  await project.runExpectingSuccess(["add", "--lock-only", "--name", "s", "--tools", "safe", "--", ...server.command]);
  server.rewrite({ tools: tools.map((tool) => ({ ...tool, description: "Changed" })) });
  project.write(".claude/skills/x/SKILL.md", renderSkillFile({ alias: server.entry }));
  project.write("../elsewhere.json", { servers: { far: { ...server.entry, command: "${NODE}" } } });
  const options = { env: { NODE: process.execPath } };
  for (const name of [["alias"], ["-c", "../elsewhere.json", "far"]]) {
    expect((await project.runExpectingSuccess(["list", ...name], options)).stdout).toBe(PINNED);
    expect(await runExpectingUsageError(["call", ...name, "risky"], options)).toContain("no pinned tool");
  }
  expect([server.events("start").length, server.events("call")]).toEqual([1, []]);

  rmSync(project.path("mcps/s/tools.lock.json"));
  expect(await runExpectingUsageError(["call", "alias", "risky"])).toContain("There is no lock");
  project.write("mcpin.json", "{ broken");
  expect(await runExpectingUsageError(["call", "alias", "risky"])).toContain("mcpin.json:1");
});

test("a lock applies to a bare URL with a literal secret, and reading it needs no variable", async () => {
  const { project, server, runExpectingUsageError } = createConfigProject({ tools });
  const { url } = await server.listen();
  await project.runExpectingSuccess([
    "add",
    "--lock-only",
    "--name",
    "s",
    "--tools",
    "safe",
    `${url}?key=first-secret`,
  ]);
  const requests = server.events("http").length;
  const message = await runExpectingUsageError(["call", `${url}/?key=other-secret`, "risky"]);
  expect(message).toContain("no pinned tool");
  expect(message).not.toContain("other-secret");
  expect((await project.runExpectingSuccess(["describe", "s", "safe"])).stdout).toContain("safe()");
  expect((await project.runExpectingSuccess(["search", "tool"])).stdout).toBe(`s ${PINNED}`);
  expect(server.events("http")).toHaveLength(requests);
});

const createNpxEntry = (...args) => ({ command: "npx", args });
const createNodeEntry = (...args) => ({ command: "node", args });
const createDockerEntry = (image) => ({ command: "docker", args: ["run", "-i", image] });
const createEntry = (commandLine) => ({ command: commandLine.split(" ") });
const createUrlEntry = (hostAndPath) => ({ url: `https://${hostAndPath}` });

// Nothing here is started or contacted: `validate` only reads.
const EQUIVALENCE_CASES = [
  {
    pinned: createNpxEntry("-y", "@a/b@1.0.0", "--token", "${MCP_TOKEN}"),
    same: [
      createNpxEntry("@a/b@latest", "--token", "abc"),
      { command: "cmd", args: ["/c", "npx", "@a/b", "--token", "${SET}"] },
    ],
    variants: [createNpxEntry("@a/b", "--other", "abc"), createNodeEntry("node_modules/@a/b/dist/index.js")],
    different: [createNpxEntry("@a/c", "--token", "abc")],
  },
  {
    pinned: createNpxEntry("db", "${DATABASE_URL}"),
    same: [createNpxEntry("db@2", "postgres://u:p@a.test/d")],
    variants: [createNpxEntry("db")],
    different: [],
  },
  {
    pinned: createNodeEntry("server.js"),
    same: [
      createNodeEntry("./server.js"),
      createNodeEntry("${workspaceFolder}/server.js"),
      { ...createNodeEntry("../server.js"), cwd: "sub" },
    ],
    different: [createNodeEntry("other.js"), { ...createNodeEntry("server.js"), cwd: "sub" }],
  },
  { pinned: createNodeEntry("${UNSET}"), same: [], different: [createNodeEntry("any.js")] },
  {
    pinned: createDockerEntry("reg.test/a/b:1"),
    same: [createDockerEntry("reg.test/a/b")],
    different: [createDockerEntry("reg.test/a/c:1")],
  },
  {
    pinned: createUrlEntry("a.test/${TOKEN}/mcp?x=1&y=2"),
    same: [
      createUrlEntry("A.test:443/short/mcp/?y=2&x=1&api_key=k"),
      createUrlEntry("user:pass@a.test/${SET}/mcp?x=1&y=2"),
    ],
    variants: [createUrlEntry("a.test/short/mcp?x=2&y=2")],
    different: [createUrlEntry("a.test/mcp?x=1&y=2"), createUrlEntry("b.test/short/mcp?x=1&y=2")],
  },
  {
    pinned: createUrlEntry("${SET}.test/mcp"),
    same: [createUrlEntry("set.test/mcp")],
    different: [createUrlEntry("c.test/mcp")],
  },
  {
    pinned: createEntry("npx files data --cache=data/new.db"),
    same: [
      "npx files ./data --cache=./data/new.db",
      "npx files data/ --cache=link/new.db",
      "pnpm dlx files@2 link --cache=${workspaceFolder}/data/../data/new.db",
      "env A=1 npx --package=files files data --cache=data/new.db",
      "doppler run -p app -- npx files data --cache=data/new.db",
    ].map(createEntry),
    variants: ["npx files data --cache=data/new.db --verbose", "npx files other --cache=data/new.db"].map(createEntry),
    different: [],
  },
  {
    pinned: createEntry("npx tsx data/main.ts"),
    same: [
      ...["tsx ./data/main.ts", "node link/main.ts", "npx -y tsx@4 data/main.ts", "pnpm exec tsx data/main.ts"].map(
        createEntry,
      ),
      { command: "sh", args: ["-c", "cd data && exec tsx 'main.ts'"] },
    ],
    variants: ["tsx data/main.ts x", "node --title x data/main.ts"].map(createEntry),
    different: [createEntry("npx tsx data/other.ts")],
  },
  {
    pinned: createEntry("npx mcp-remote https://r.test/mcp"),
    same: [createUrlEntry("r.test/mcp"), createEntry("npx mcp-remote@1 https://r.test/mcp/ --header X-Key:k")],
    variants: [createEntry("npx mcp-remote https://r.test/mcp --debug")],
    different: [createEntry("npx mcp-remote https://s.test/mcp")],
  },
  {
    pinned: createEntry("docker run -i --rm -e TOKEN postgres:16"),
    same: [createEntry("podman run -i --rm -e TOKEN docker.io/library/postgres@sha256:ab")],
    variants: ["docker run -i --rm -e TOKEN -v /:/host postgres", "docker run -i --rm -e TOKEN postgres -x"].map(
      createEntry,
    ),
    different: [createEntry("docker run -i --rm -e TOKEN redis")],
  },
  {
    pinned: createEntry("uvx mcp-server-git==1.0"),
    same: ["python3 -m mcp_server_git", "uv tool run --from mcp-server-git mcp-server-git"].map(createEntry),
    variants: [createEntry("uvx mcp-server-git -v")],
    different: [createEntry("python3 -m other")],
  },
  {
    pinned: createEntry("uv --directory data run main.py"),
    same: [createEntry("uv run python data/main.py")],
    variants: [createEntry("uv run --directory link main.py -v")],
    different: [createEntry("uv --directory other run main.py")],
  },
  {
    pinned: createEntry("go run ./data"),
    same: [createEntry("go run ./data/")],
    variants: [createEntry("go run ./data -v")],
    different: [createEntry("go run ./other")],
  },
  { pinned: createEntry("binary stdio"), same: [], variants: [createEntry("/opt/binary stdio -v")], different: [] },
];

test("a lock applies to equivalent declarations of its server, other arguments are an error, and other servers are not affected", async () => {
  const { project } = createConfigProject();
  const [pins, others, expected] = [{}, {}, {}];
  EQUIVALENCE_CASES.forEach(({ pinned, same, variants = [], different }, index) => {
    pins[`pin${index}`] = { ...pinned, vendor: { out: "mcps", folder: `pin${index}` } };
    const locked = Array.from({ length: index + 1 }, (_, n) => ({
      key: `t${n}`,
      file: `t${n}`,
      export: `t${n}`,
      definition: createToolDefinition(`t${n}`),
    }));
    project.write(`mcps/pin${index}/tools.lock.json`, {
      lockVersion: 1,
      server: pinned,
      export: "x",
      tools: locked,
      declined: [],
    });
    for (const entry of [...same, ...variants, ...different]) {
      others[JSON.stringify(entry)] = entry;
      expected[JSON.stringify(entry)] = same.includes(entry) ? index + 1 : variants.includes(entry) ? "mismatch" : 0;
    }
  });
  project.write("mcpin.json", { mcpServers: pins });
  project.write("others.json", { mcpServers: others });
  project.write("data/main.ts", "");
  symlinkSync(project.path("data"), project.path("link"), "junction");
  const { stdout } = await project.mcpin(["validate", "--json", "-c", "others.json"], {
    env: { SET: "set" },
  });
  const pinnedCounts = JSON.parse(stdout).servers.map(({ name, pinnedTools = 0 }) => [name, pinnedTools]);
  for (const { name, message } of JSON.parse(stdout).problems)
    pinnedCounts.push([name, /but it (adds|omits)/.test(message) ? "mismatch" : message]);
  expect(Object.fromEntries(pinnedCounts)).toEqual(expected);
});

test("a skill's lock applies to its own server, even after an edit, and the project's lock still narrows it", async () => {
  const { project, server } = createConfigProject({ tools: [...tools, createToolDefinition("third")] });
  await project.runExpectingSuccess([
    "add",
    "--lock-only",
    "--name",
    "s",
    "--tools",
    "safe,third",
    "--",
    ...server.command,
  ]);
  await project.runExpectingSuccess(["skill", "s", "--name", "mine"]);
  await project.runExpectingSuccess(["remove", "s", "third"]);
  expect((await project.runExpectingSuccess(["list", "mine"])).stdout).toBe(PINNED);

  rmSync(project.path("mcpin.json"));
  const extra = { ...server.entry, args: [...server.entry.args, "extra"] };
  const getPinnedCounts = async (mcpServers) => {
    project.write(".claude/skills/mine/mcp.json", { mcpServers });
    return JSON.parse((await project.mcpin(["validate", "--json"])).stdout).servers.map((row) => row.pinnedTools);
  };
  expect(await getPinnedCounts({ mine: extra })).toEqual([2]);
  expect(await getPinnedCounts({ mine: server.entry, other: { command: "other" } })).toEqual([2, undefined]);
  expect(await getPinnedCounts({ mine: server.entry, extra })).toEqual([2]);
  expect((await project.mcpin(["list", "extra"])).stderr).toContain('adds "extra"');
});

test("other arguments are rejected without their secrets until they are pinned, and only mcpin.json opts out", async () => {
  const { project, server, runExpectingUsageError } = createConfigProject({ tools });
  await project.runExpectingSuccess(["add", "--lock-only", "--name", "s", "--tools", "safe", "--", ...server.command]);
  const variant = { ...server.entry, args: [...server.entry.args, "--verbose", "--token", "hunter2", "${SET}"] };
  const options = { env: { SET: "private-value" } };
  project.write(".mcp.json", { mcpServers: { variant, optedOut: { ...variant, lock: false } } });
  const message = await runExpectingUsageError(["call", "variant", "safe"], options);
  expect(message).toContain('pins as "s", but it adds "--verbose" "--token" "***" "${SET}"');
  expect(await runExpectingUsageError(["call", "optedOut", "risky"], options)).toContain("valid only in a project's");

  const config = project.readJson("mcpin.json");
  config.mcpServers.optedOut = { ...variant, lock: false };
  project.write("mcpin.json", config);
  await project.runExpectingSuccess(["call", "optedOut", "risky"], options);
  project.write("mcpin.json", { ...config, requirePinned: true });
  expect(await runExpectingUsageError(["call", "optedOut", "risky"], options)).toContain("requirePinned");
  await project.runExpectingSuccess(["add", "variant", "--lock-only", "--tools", "risky"], options);
  expect((await project.runExpectingSuccess(["list", "variant"])).stdout).toBe("risky The risky tool\n");
});

test("a server pinned at user scope is found last, and an entry that runs mcpin serve does not shadow it", async () => {
  const { project, server } = createConfigProject({ tools });
  const userFile = project.write("../home/.mcpin/mcpin.json", {});
  await project.runExpectingSuccess([
    "add",
    "-c",
    userFile,
    "--lock-only",
    "--name",
    "s",
    "--tools",
    "safe",
    "--",
    ...server.command,
  ]);
  project.write(".mcp.json", {
    mcpServers: {
      s: { command: "npx", args: ["-y", "mcpin@1", "serve", "s"] },
      byPath: { command: "node", args: ["/a b/dist/bin/mcpin.cjs", "-c", "mcpin.json", "serve"] },
      inShell: { command: ["sh", "-c", "exec mcpin serve"] },
      alias: server.entry,
    },
  });
  const { servers } = JSON.parse((await project.runExpectingSuccess(["validate", "--json"])).stdout);
  expect(servers.map(({ name, pinnedTools }) => [name, pinnedTools])).toEqual([
    ["alias", 1],
    ["s", 1],
  ]);
});
