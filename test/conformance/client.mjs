// The client under test, which run.mjs bundles and gives a URL. It simulates the user, and leaves the rest to mcpin.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { listAllPages, sendIdempotentRequest } from "../../src/connections/fetch-catalog.ts";
import { createToolSet } from "../../src/tools/tool-set.ts";

const MAX_LOGINS = 3;
// The URL that the suite expects. Nothing fetches it.
const CLIENT_METADATA_URL = "https://conformance-test.local/client-metadata.json";
const SAMPLES = { string: "text", number: 1, integer: 1, boolean: true, array: [], object: {} };

const scenarioContext = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const home = mkdtempSync(join(tmpdir(), "mcpin-conformance-"));
const oauth = {
  clientId: scenarioContext.client_id,
  clientSecret: scenarioContext.client_secret,
  issuer: scenarioContext.issuer,
  clientMetadataUrl: CLIENT_METADATA_URL,
};
const entry = { url: process.argv.at(-1), headers: {}, oauth };
const env = { MCPIN_HOME: home };
const toolSet = createToolSet(
  { name: "scenario", root: home, entry },
  { search: { cwd: home, env }, lock: false, onInput: acceptElicitation },
);
const connection = toolSet.getConnection();

try {
  for (let loginCount = 0; ; loginCount++) {
    try {
      await exerciseServer();
      break;
    } catch (error) {
      if (error.code !== "sign_in_needed" || loginCount === MAX_LOGINS) throw error;
      await runLogin();
    }
  }
} catch (error) {
  console.error(error);
  process.exitCode = 1;
} finally {
  await connection.close();
  rmSync(home, { recursive: true, force: true });
}

async function exerciseServer() {
  const { tools } = await toolSet.list();
  const calls =
    scenarioContext.toolCalls ??
    tools.map(({ name, inputSchema }) => ({ name, arguments: createSampleArguments(inputSchema) }));
  for (const call of calls) await logRequestFailure(toolSet.call(call.name, call.arguments, { skipValidation: true }));

  const { resources, prompts } = (await connection.getClient()).getServerCapabilities();
  for (const { uri } of resources ? await listAllPages(connection.getClient, "resources/list", "resources") : [])
    await logRequestFailure(sendIdempotentRequest(connection.getClient, "resources/read", { uri }));
  for (const { name } of prompts ? await listAllPages(connection.getClient, "prompts/list", "prompts") : [])
    await logRequestFailure(sendIdempotentRequest(connection.getClient, "prompts/get", { name }));
}

// Some scenarios send invalid responses on purpose, and check what the client sends next.
function logRequestFailure(request) {
  return request.catch((error) => {
    if (error.code === "sign_in_needed") throw error;
    console.error(error.message);
  });
}

function createSampleArguments({ properties = {}, required = [] }) {
  const missing = required.filter((name) => properties[name]?.default === undefined);
  return Object.fromEntries(missing.map((name) => [name, SAMPLES[properties[name]?.type]]));
}

function acceptElicitation({ requestedSchema }) {
  return { action: "accept", content: createSampleArguments(requestedSchema) };
}

async function runLogin() {
  const config = join(home, "mcpin.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { scenario: entry } }));
  const mcpin = join(import.meta.dirname, "../../dist/bin/mcpin.cjs");
  const args = [...process.execArgv, mcpin, "login", "scenario", "--no-browser", "--config", config];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "inherit", "pipe"] });
  createInterface({ input: child.stderr }).on("line", (line) => {
    console.error(line);
    // The suite's authorization pages redirect at once, to mcpin's callback.
    if (line.startsWith("  http")) fetch(line.trim()).catch(() => child.kill());
  });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`mcpin login exited with ${code}`);
}
