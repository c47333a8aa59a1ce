import { expect } from "vitest";
import { createChatCompletion } from "./model-server.ts";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

// Each `read…` function asserts the provider's documented rules for one block, and returns it as text or as media.
function readText(text) {
  expect(text).toMatch(/\S/);
  return text;
}

function readMedia(supportedTypes, mediaType, data) {
  expect(supportedTypes).toContain(mediaType);
  return { mediaType, data };
}

function readDataUrl(supportedTypes, url) {
  const [, mediaType, data] = /^data:(.*);base64,(.*)$/.exec(url);
  return readMedia(supportedTypes, mediaType, data);
}

const readContent = (content, readBlock) =>
  typeof content === "string" ? [readText(content)] : content.map(readBlock);

/** For each provider API: the source of its model, a minimal response, and a reader of a request's tool results. */
export const PROVIDER_FORMATS = {
  "OpenAI Responses": {
    modelSource: `(await import("@ai-sdk/openai")).createOpenAI(settings).responses("gpt-5")`,
    response: { id: "1", created_at: 0, model: "gpt-5", output: [], usage: { input_tokens: 1, output_tokens: 1 } },
    readResults: ({ input }) =>
      input
        .filter(({ type }) => type === "function_call_output")
        .map(({ output }) =>
          readContent(output, (block) => {
            if (block.type === "input_text") return readText(block.text);
            if (block.type === "input_image") return readDataUrl(IMAGE_TYPES, block.image_url);
            return readDataUrl(["application/pdf"], block.file_data);
          }),
        ),
  },
  "OpenAI Chat Completions": {
    modelSource: `(await import("@ai-sdk/openai")).createOpenAI(settings).chat("gpt-5")`,
    response: createChatCompletion(),
    // A tool message has only text, so the provider package serializes content parts as JSON.
    readResults: ({ messages }) =>
      messages
        .filter(({ role }) => role === "tool")
        .map(({ content }) =>
          readContent(content.startsWith('[{"type"') ? JSON.parse(content) : content, (part) =>
            part.type === "text" ? readText(part.text) : { mediaType: part.mediaType, data: part.data.data },
          ),
        ),
  },
  Anthropic: {
    modelSource: `(await import("@ai-sdk/anthropic")).createAnthropic(settings)("claude-sonnet-4-5")`,
    response: { type: "message", content: [], stop_reason: "end_turn", usage: { input_tokens: 1, output_tokens: 1 } },
    readResults: ({ messages }) =>
      messages.at(-1).content.map(({ content }) =>
        readContent(content, ({ type, text, source }) => {
          if (type === "text") return readText(text);
          return readMedia(type === "image" ? IMAGE_TYPES : ["application/pdf"], source.media_type, source.data);
        }),
      ),
  },
  Google: {
    modelSource: `(await import("@ai-sdk/google")).createGoogle(settings)("gemini-3-flash-preview")`,
    response: { candidates: [{ content: { role: "model", parts: [{ text: "done" }] }, finishReason: "STOP" }] },
    readResults: ({ contents }) =>
      contents
        .at(-1)
        .parts.map(({ functionResponse: { response, parts = [] } }) => [
          readText(response.content ?? response.error),
          ...parts.map(({ inlineData }) =>
            readMedia([...IMAGE_TYPES, "application/pdf"], inlineData.mimeType, inlineData.data),
          ),
        ]),
  },
  Bedrock: {
    modelSource: `(await import("@ai-sdk/amazon-bedrock")).createAmazonBedrock({ ...settings, region: "us-east-1" })("anthropic.claude-sonnet-4-5-20250929-v1:0")`,
    response: {
      output: { message: { role: "assistant", content: [{ text: "done" }] } },
      stopReason: "end_turn",
      usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 },
    },
    readResults: ({ messages }) =>
      messages.at(-1).content.map(({ toolResult }) =>
        readContent(toolResult.content, ({ text, image, document }) => {
          if (image) return readMedia(IMAGE_TYPES, `image/${image.format}`, image.source.bytes);
          if (document) return readMedia(["application/pdf"], `application/${document.format}`, document.source.bytes);
          return readText(text);
        }),
      ),
  },
};
