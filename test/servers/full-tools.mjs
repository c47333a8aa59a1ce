// The tools of full.mjs. Those that start with `test_` are specified by the official conformance suite.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { createForm, createText, embedResource, image } from "./full-content.mjs";

const WAV = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAAB9AAACABAAZGF0YQIAAAA=";
const STRING = { type: "string" };
const nameForm = createForm("What is your name?", { name: STRING });
const confirmForm = createForm("Please confirm", { ok: { type: "boolean" } });
const listRoots = { method: "roots/list", params: {} };
const choices = ["value1", "value2"].map((value) => ({ const: value, title: value }));
const options = { type: "string", enum: ["option1", "option2"] };

const createResult = (value) => ({ content: [createText(typeof value === "string" ? value : JSON.stringify(value))] });
const createSampling = (text) => ({
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: createText(text) }], maxTokens: 100 },
});
const createStaticTool = (...content) => ({ run: () => ({ content }) });
const createInputTool = (inputRequests) => ({
  run: async (_args, { requestInput }) =>
    createResult(`state-ok: ${JSON.stringify(await requestInput(inputRequests))}`),
});

async function sendThreeTimes(sendMessage) {
  for (const progress of [0, 50, 100]) {
    sendMessage(progress);
    await delay(50);
  }
  return createResult("Done.");
}

// The lists of `serve` come from the lock, so a list changes when the lock does.
function createLockEditor(editLock) {
  return {
    run() {
      const path = process.env.LOCK_FILE;
      const lock = JSON.parse(readFileSync(path, "utf8"));
      editLock(lock);
      writeFileSync(`${path}.new`, JSON.stringify(lock));
      renameSync(`${path}.new`, path);
      return createResult("The lock was changed.");
    },
  };
}

export const tools = {
  test_simple_text: createStaticTool(createText("This is a simple text response for testing.")),
  test_image_content: createStaticTool(image),
  test_audio_content: createStaticTool({ type: "audio", data: WAV, mimeType: "audio/wav" }),
  test_embedded_resource: createStaticTool(embedResource("test://embedded-resource")),
  test_multiple_content_types: createStaticTool(createText("Several types:"), image, embedResource("test://mixed")),
  test_error_handling: { run: () => ({ ...createResult("This tool intentionally returns an error."), isError: true }) },
  test_tool_with_progress: { run: (_args, { sendProgress }) => sendThreeTimes(sendProgress) },
  test_tool_with_logging: { run: (_args, { sendLog }) => sendThreeTimes((step) => sendLog("info", `Step ${step}`)) },
  test_logging_tool: { run: (_args, { sendLog }) => sendLog("info", "Called.") ?? createResult("Done.") },
  test_sampling: {
    run: async ({ prompt }, { requestInput }) => createResult(await requestInput({ sample: createSampling(prompt) })),
  },
  test_elicitation: {
    run: async ({ message }, { requestInput }) =>
      createResult(await requestInput({ user: createForm(message, { username: STRING, email: STRING }) })),
  },
  test_elicitation_sep1034_defaults: createInputTool({
    defaults: createForm("Review the defaults", {
      name: { type: "string", default: "John Doe" },
      age: { type: "integer", default: 30 },
      score: { type: "number", default: 95.5 },
      status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
      verified: { type: "boolean", default: true },
    }),
  }),
  test_elicitation_sep1330_enums: createInputTool({
    enums: createForm("Select options", {
      untitledSingle: options,
      titledSingle: { type: "string", oneOf: choices },
      legacyEnum: { ...options, enumNames: ["One", "Two"] },
      untitledMulti: { type: "array", items: options },
      titledMulti: { type: "array", items: { anyOf: choices } },
    }),
  }),
  test_streaming_elicitation: createInputTool({ user_name: nameForm }),
  test_missing_capability: createInputTool({ sample: createSampling("Hello") }),
  test_trigger_tool_change: createLockEditor((lock) => (lock.tools[0].definition.description += "!")),
  test_trigger_prompt_change: createLockEditor((lock) => (lock.prompts[0].description += "!")),
  test_input_required_result_elicitation: createInputTool({ user_name: nameForm }),
  test_input_required_result_sampling: createInputTool({
    capital_question: createSampling("What is the capital of France?"),
  }),
  test_input_required_result_list_roots: createInputTool({ client_roots: listRoots }),
  test_input_required_result_request_state: createInputTool({ confirm: confirmForm }),
  test_input_required_result_tampered_state: createInputTool({ confirm: confirmForm }),
  test_input_required_result_multiple_inputs: createInputTool({
    user_name: nameForm,
    greeting: createSampling("Generate a greeting"),
    client_roots: listRoots,
  }),
  test_input_required_result_multi_round: {
    async run(_args, { requestInput }) {
      const { step1 } = await requestInput({ step1: nameForm });
      const { step2 } = await requestInput({ step2: createForm("What is your favorite color?", { color: STRING }) });
      return createResult([step1, step2]);
    },
  },
  test_input_required_result_capabilities: {
    run: async (_args, { capabilities, requestInput }) =>
      createResult(
        await requestInput({
          ...(capabilities.elicitation && { user_name: nameForm }),
          ...(capabilities.sampling && { greeting: createSampling("Generate a greeting") }),
        }),
      ),
  },

  // It returns the request's text, in which numbers are exact.
  inspect: {
    async run({ delayMs = 0 }, { line }) {
      await delay(delayMs);
      return {
        ...createResult(line),
        structuredContent: { pid: process.pid, id: JSON.rawJSON("9007199254740993") },
        custom: true,
      };
    },
  },
  route: {
    inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } },
    run: ({ region }) => createResult(region),
  },
  crash: { run: () => process.exit(1) },
  update_resources: { run: (_args, { sendUpdates }) => sendUpdates() ?? createResult("Done.") },
  leak_secret: {
    run(_args, { sendLog }) {
      sendLog("error", { key: process.env.API_KEY });
      throw { code: -32050, message: `Rejected ${process.env.API_KEY}`, data: { key: process.env.API_KEY } };
    },
  },
  list_environment: { run: () => createResult(process.env) },
};
