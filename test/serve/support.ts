import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { createProject, repository } from "../support/project.ts";
import { getServerFilePath } from "../support/servers.ts";
import { waitUntil } from "../support/shell-project.ts";

export const TOKEN = "token-of-the-tests";
export const ERAS = ["legacy", "modern"];
export const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

let pinnedFiles: { vendor: object; lock: any } | undefined;

/** A project that pins test/servers/full.mjs under each name in `entries`. An entry's `era` selects its protocol. */
export async function createServedProject(entries: object = { full: {} }) {
  const project = createProject();
  const createEntry = (name, { era = "legacy", ...fields }) => ({
    command: process.execPath,
    args: [getServerFilePath("full.mjs"), era, `${name}.journal`],
    ...fields,
  });
  if (!pinnedFiles) {
    project.write("mcpin.json", { mcpServers: { first: createEntry("first", {}) } });
    await project.runExpectingSuccess(["add", "first", "--lock-only", "-y"]);
    pinnedFiles = {
      vendor: project.readJson("mcpin.json").mcpServers.first.vendor,
      lock: project.readJson("mcps/first/tools.lock.json"),
    };
  }
  const { vendor, lock } = pinnedFiles;
  function declare(servers) {
    const pinnedEntries = Object.entries<any>(servers).map(([name, fields]) => {
      const entry = { ...createEntry(name, fields), vendor: { ...vendor, folder: name } };
      const file = `mcps/${name}/tools.lock.json`;
      if (!project.exists(file)) project.write(file, { ...lock, server: { ...lock.server, args: entry.args } });
      return [name, entry];
    });
    project.write("mcpin.json", { mcpServers: Object.fromEntries(pinnedEntries) });
  }
  declare(entries);
  return {
    project,
    declare,
    /** The journal's entries of one kind: start, call, cancel, level or unsubscribe. */
    events: (kind, name = "full") =>
      (project.exists(`${name}.journal`) ? project.read(`${name}.journal`) : "")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .filter(({ event }) => event === kind),
    editLock(edit, name = "full") {
      const edited = project.readJson(`mcps/${name}/tools.lock.json`);
      edit(edited);
      project.write(`mcps/${name}/tools.lock.json`, edited);
    },
  };
}

/** Connects the official client to `mcpin serve` on stdio. */
export function connectStdio(project, args: string[] = [], options = {}) {
  const bin = join(repository, "dist/bin/mcpin.cjs");
  const parameters = { command: process.execPath, args: [bin, "serve", ...args], cwd: project.root, env: project.env };
  return connectClient(new StdioClientTransport({ ...parameters, stderr: "ignore" }), options);
}

export function connectHttp(url, options = {}) {
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  return connectClient(new StreamableHTTPClientTransport(new URL(url), { requestInit }), options);
}

async function connectClient(transport, { era = "legacy", onElicitation, onSampling }: any) {
  const capabilities = { ...(onElicitation && { elicitation: { form: {} } }), ...(onSampling && { sampling: {} }) };
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities, ...(era === "modern" && { versionNegotiation: { mode: { pin: "2026-07-28" } } }) },
  );
  const notifications: any[] = [];
  client.fallbackNotificationHandler = async (notification) => void notifications.push(notification);
  if (onElicitation) client.setRequestHandler("elicitation/create", async ({ params }) => onElicitation(params));
  if (onSampling) client.setRequestHandler("sampling/createMessage", async ({ params }) => onSampling(params));
  await client.connect(transport);
  onTestFinished(() => client.close());
  return Object.assign(client, {
    call: (name, args = {}, options = {}): Promise<any> => client.callTool({ name, arguments: args }, options),
    /** The params of the notifications whose method is `notifications/<kind>`. */
    received: (kind) =>
      notifications.filter(({ method }) => method === `notifications/${kind}`).map(({ params }) => params ?? {}),
  });
}

/** Starts `mcpin serve --http` on loopback. */
export async function startHttp(project, port = 0) {
  const server = project.start("mcpin", ["serve", "--http", String(port)], { env: { MCPIN_SERVE_TOKEN: TOKEN } });
  await waitUntil(() => server.output.stderr.includes("\n"));
  const url = /http:\S+/.exec(server.output.stderr)?.[0];
  if (!url) throw new Error(server.output.stderr);
  return { ...server, url };
}

/** Posts a message, or JSON text, with the token. */
export function postMessage(url, message, headers = {}, signal?: AbortSignal) {
  return fetch(url, {
    method: "POST",
    headers: {
      authorization: `Bearer ${TOKEN}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
    signal: signal ?? null,
  });
}

/** Posts one round of a 2026 client's tool call, and returns the status with the fields of the response. */
export async function postCall(url, params, { capabilities = { elicitation: {} }, headers = {}, signal }: any = {}) {
  const _meta = { ...ENVELOPE, "io.modelcontextprotocol/clientCapabilities": capabilities };
  const callHeaders = {
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": params.name,
    ...headers,
  };
  const response = await postMessage(url, { method: "tools/call", params: { ...params, _meta } }, callHeaders, signal);
  // A response that took long is an event stream, whose last line is the message.
  return { status: response.status, ...JSON.parse((await response.text()).replace(/^.*^data: /ms, "")) };
}

export const getText = ({ content }) => content.map(({ text }) => text).join("\n");
export const acceptForm = (content) => ({ action: "accept", content });
