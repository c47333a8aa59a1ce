import { beforeAll, expect, test } from "vitest";
import { createModelSource } from "./support/model.ts";
import { startModelServer } from "./support/model-server.ts";
import { createInstalledProject } from "./support/project.ts";
import { PROVIDER_FORMATS } from "./support/provider-formats.ts";
import { createScriptedCommand } from "./support/servers.ts";

const MEDIA = {
  "image/png": btoa("\x89PNG\r\n\x1a\n"),
  "image/jpeg": btoa("\xff\xd8\xff\xe0"),
  "image/gif": btoa("GIF89a"),
  "image/webp": btoa("RIFF\0\0\0\0WEBPVP8 "),
  "application/pdf": btoa("%PDF-1.7"),
};
const createText = (text) => ({ type: "text", text });
const createImage = (mimeType, data = MEDIA[mimeType]) => ({ type: "image", mimeType, data });
const createBlob = (mimeType, blob) => ({ type: "resource", resource: { uri: "x:1", mimeType, blob } });
const createCase = (content, ...expected) => ({ result: { content }, expected });
const toExpectedMedia = (mediaType) => ({ mediaType, data: MEDIA[mediaType] });
const caption = createText("caption");

const CASES = {
  text: createCase([createText("a"), createText("b")], "a\nb"),
  "no content": createCase([], "(no output)"),
  "empty text": createCase([createText("")], "(no output)"),
  ...Object.fromEntries(
    Object.keys(MEDIA).map((mediaType) => {
      const block = (mediaType.startsWith("image/") ? createImage : createBlob)(mediaType, MEDIA[mediaType]);
      return [mediaType, createCase([caption, createText(""), block], "caption", toExpectedMedia(mediaType))];
    }),
  ),
  "incorrect media type": createCase(
    [caption, createImage("image/png", MEDIA["image/jpeg"])],
    "caption",
    toExpectedMedia("image/jpeg"),
  ),
  svg: createCase([createImage("image/svg+xml", btoa("<svg/>"))], "[image/svg+xml, 6 bytes]\n<svg/>"),
  bmp: createCase([createImage("image/bmp", btoa("BM"))], "[image/bmp, 2 bytes]"),
  audio: createCase([{ type: "audio", mimeType: "audio/wav", data: btoa("RIFF") }], "[audio/wav, 4 bytes]"),
  zip: createCase([createBlob("application/zip", btoa("PK"))], "[application/zip, 2 bytes, x:1]"),
  "untyped blob": createCase([createBlob(undefined, "AAAA")], "[application/octet-stream, 3 bytes, x:1]"),
  "text blob": createCase([createBlob("text/csv", btoa("a,b"))], "[text/csv, 3 bytes, x:1]\na,b"),
  "text resource": createCase([{ type: "resource", resource: { uri: "x:1", text: "a" } }], "[resource x:1]\na"),
  "resource link": createCase([{ type: "resource_link", uri: "x:1", name: "a" }], "[link x:1] a"),
  "structured content": { result: { content: [], structuredContent: { id: 7 } }, expected: ['{"id":7}'] },
  "lone surrogate": createCase([createText("cut \ud83d")], "cut \ufffd"),
  error: {
    result: { content: [createText("failed \ud83d"), createImage("image/png")], isError: true },
    // OpenAI's packages wrap an error in JSON.
    expected: [expect.stringMatching(/failed \ufffd(?:\n|\\n)\[image\/png, 8 bytes\]/)],
  },
};

const replyTool = {
  name: "reply",
  description: "Returns `result`. \ud83d",
  inputSchema: {
    type: "object",
    properties: { json: { type: "string", description: "\ud83d", properties: {}, required: [] } },
  },
};

// A mock model calls the tool once per case. The provider's model then receives that conversation.
const createAgentSource = (modelSource) => `
  import { generateText } from "ai";
  import { replyTool } from "./mcps/s/index.ts";
  import { model as mockModel } from "./model.ts";

  const tools = Object.fromEntries(Array.from({ length: ${Object.keys(CASES).length} }, (_, index) => ["reply" + index, replyTool]));
  const settings = { baseURL: process.env.MODEL_URL, apiKey: "unused" };
  const model = ${modelSource};
  const { warnings } = await generateText({
    model: mockModel,
    tools,
    prompt: "Go",
    stopWhen: ({ steps }) => steps.length === 2,
    prepareStep: ({ stepNumber }) => (stepNumber === 1 ? { model } : undefined),
  });
  console.log(JSON.stringify(warnings));`;

let project;

beforeAll(async () => {
  const providerPackages = ["openai", "anthropic", "google", "amazon-bedrock"].map((name) => `@ai-sdk/${name}`);
  project = await createInstalledProject("providers", providerPackages);
  project.writeFile("tsconfig.json", { compilerOptions: { module: "nodenext", allowImportingTsExtensions: true } });
  await project.addServers(`npx mcpin add --name s -- ${createScriptedCommand({ tools: [replyTool] })}`);
  const toolCalls = Object.values(CASES).map(({ result }, index) => [
    `reply${index}`,
    { json: JSON.stringify(result) },
  ]);
  project.writeFile("model.ts", createModelSource(Object.fromEntries(toolCalls)));
});

test.each(Object.entries(PROVIDER_FORMATS))(
  "the %s request is valid for every kind of result block",
  async (_name, { modelSource, response, readResults }) => {
    const { baseUrl, requestBodies } = await startModelServer(() => response);
    project.writeFile("agent.mjs", createAgentSource(modelSource));
    const { stdout } = await project.run("node agent.mjs", { MODEL_URL: baseUrl, AI_SDK_LOG_WARNINGS: "false" });
    const [body] = requestBodies;

    const results = readResults(body);
    expect(Object.fromEntries(Object.keys(CASES).map((title, index) => [title, results[index]]))).toEqual(
      Object.fromEntries(Object.entries(CASES).map(([title, { expected }]) => [title, expected])),
    );
    // The mock model's calls have no Gemini thought signature.
    expect(JSON.parse(stdout).filter(({ message }) => !message?.includes("thoughtSignature"))).toEqual([]);
    expect(listStrings(body).filter((text) => !text.isWellFormed())).toEqual([]);
    expect(JSON.stringify(body)).toContain('"json":{"type":"string","description":"\ufffd"}');
  },
);

function listStrings(value) {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.entries(value).flat().flatMap(listStrings) : [];
}
