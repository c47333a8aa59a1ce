// Compares a call under overrides, the privilege check and the audit log with a call without any of them: on the real
// filesystem server, and on a server that does no work, where the same microseconds are the largest possible share.
import { openSync, writeSync } from "node:fs";
import { connect } from "mcpin";
import {
  createWorkspace,
  getBinPath,
  getInstalledPath,
  measureCandidates,
  measureSmallCalls,
  registerCleanup,
  reportResult,
} from "../harness.mjs";

const RECORD = `${"x".repeat(127)}\n`;
const COMMON_POLICY = { toolPrefix: "my_", requireApproval: "destructive", maxResultCharacters: 100_000 };
const NO_POLICY = { onPrivilegeDrift: "allow" };
const NO_AUDIT = { MCPIN_AUDIT: "off" };

export default async function runPolicySuite() {
  await compareOnFilesystem();
  await compareOnScriptedServer();
}

async function compareOnFilesystem() {
  const { root, writeFile } = createWorkspace();
  const args = [getInstalledPath("@modelcontextprotocol/server-filesystem/dist/index.js"), root];
  const path = writeFile("notes.txt", "A short note.\n");
  const constraints = { path: { maxLength: 200, pattern: `^${RegExp.escape(root)}` } };
  const toolOverrides = { read_text_file: { name: "read", bind: { head: 10 }, hide: ["tail"], constraints } };
  const subject = await createCandidate({ args, ...COMMON_POLICY, toolOverrides }, {}, "my_read", { path });
  // Both send the same request.
  const reference = await createCandidate({ args, ...NO_POLICY }, NO_AUDIT, "read_text_file", { path, head: 10 });
  const calls = await measureSmallCalls({ subject: subject.callLibrary, reference: reference.callLibrary });
  reportRatio("filesystem server: a library call with overrides and the audit log", calls.subject, calls, 1.1);
}

async function compareOnScriptedServer() {
  const string = { type: "string" };
  const properties = { owner: string, repo: string, text: string, assignees: { type: "array" } };
  const tool = { name: "echo", inputSchema: { type: "object", properties }, annotations: { readOnlyHint: true } };
  const workspace = createWorkspace();
  const args = workspace.createScriptedArgs("server", { tools: [tool] });
  const toolOverrides = {
    "*": { bind: { owner: "acme", repo: "${REPOSITORY}" } },
    echo: { name: "send", hide: ["assignees"], constraints: { text: { maxLength: 80, pattern: "^[a-z]+$" } } },
  };
  const entry = { args, ...COMMON_POLICY, toolOverrides };
  const subject = await createCandidate(entry, { REPOSITORY: "platform" }, "my_send", { text: "hello" });
  const input = { text: "hello", owner: "acme", repo: "platform" };
  const reference = await createCandidate({ args, ...NO_POLICY }, NO_AUDIT, "echo", input);
  // The log's floor: a record is written before its call returns, so that no exit or signal loses it.
  const floor = await createCandidate({ args, ...NO_POLICY }, NO_AUDIT, "echo", input);
  const descriptor = openSync(workspace.writeFile("floor.log", ""), "a");
  const calls = await measureSmallCalls({
    subject: subject.callLibrary,
    reference: reference.callLibrary,
    floor: () => floor.callLibrary().finally(() => writeSync(descriptor, RECORD)),
  });
  reportRatio("no-op server: a library call with overrides and the audit log", calls.subject, calls);
  reportRatio("no-op server, floor: a library call and one write to a file", calls.floor, calls);
  const commands = await measureCandidates(
    { subject: subject.callCommand, reference: reference.callCommand },
    { rounds: 61, warmupRounds: 5 },
  );
  reportRatio("no-op server: a warm `mcpin call` with overrides and the audit log", commands.subject, commands, 1.1);
}

function reportRatio(label, time, { reference }, maxRatio) {
  reportResult(label, time, { referenceName: "one without", reference, maxRatio });
}

async function createCandidate(entry, env, tool, input) {
  const workspace = createWorkspace();
  workspace.writeFile("mcpin.json", { mcpServers: { notes: { command: process.execPath, ...entry } } });
  const runMcpin = (args) => workspace.runNode([getBinPath("mcpin"), ...args], { env });
  registerCleanup(() => runMcpin(["stop"]));
  await runMcpin(["add", "notes", "-y", "--lock-only"]);
  // A process keeps one log open, so candidates with different homes would reopen it for each sample.
  const libraryEnv = { ...workspace.env, MCPIN_HOME: process.env.MCPIN_HOME, ...env };
  const server = await connect("notes", { cwd: workspace.root, env: libraryEnv });
  registerCleanup(() => server.close());
  return {
    callLibrary: () => server.call(tool, input),
    callCommand: () => runMcpin(["call", "notes", tool, JSON.stringify(input)]),
  };
}
