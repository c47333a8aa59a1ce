import { type MediaPart, mediaToText, type Part, resultToParts, type ToolResult } from "../core/content.ts";
import { isJsonObject } from "../core/json.ts";

type TextPart = { type: "text"; text: string };

export type ModelOutput<FilePart> =
  { type: "text"; value: string } | { type: "content"; value: (TextPart | FilePart)[] };

/** The media types that OpenAI, Anthropic, Google and Bedrock all accept, with their file signatures in base64. */
const SUPPORTED_MEDIA_TYPES = new Map([
  ["image/png", /^iVBORw0KGg/],
  ["image/jpeg", /^\/9j\//],
  ["image/gif", /^R0lGOD[dl]/],
  ["image/webp", /^UklGR.{6}XRUJQ/],
  ["application/pdf", /^JVBERi[0-3]/],
]);

/** Implements `toModelOutput`. An edited `execute` may return any value, not only an MCP result. */
export function buildModelOutput<FilePart>(
  argument: unknown,
  toFilePart: (media: MediaPart) => FilePart,
): ModelOutput<FilePart> {
  const output = unwrapOutput(argument);
  if (!isToolResult(output)) return toTextOutput(typeof output === "string" ? output : (JSON.stringify(output) ?? ""));
  const parts = resultToParts(output).map((part) => (part.type === "text" ? part : toSupportedPart(part)));
  if (parts.every((part) => part.type === "text")) return toTextOutput(parts.map((part) => part.text).join("\n"));
  const value = parts
    .filter((part) => part.type !== "text" || !isBlank(part.text))
    .map((part) => (part.type === "text" ? { ...part, text: part.text.toWellFormed() } : toFilePart(part)));
  return { type: "content", value };
}

// The AI SDK passes `{ toolCallId, input, output }`. Mastra passes the output itself.
function unwrapOutput(argument: unknown): unknown {
  if (!isJsonObject(argument) || !("output" in argument)) return argument;
  const isWrapper = "toolCallId" in argument || Object.keys(argument).every((key) => ["input", "output"].includes(key));
  return isWrapper ? argument["output"] : argument;
}

function toTextOutput(text: string): { type: "text"; value: string } {
  if (text === "") return { type: "text", value: "(no output)" };
  return { type: "text", value: isBlank(text) ? JSON.stringify(text) : text.toWellFormed() };
}

// Anthropic and Bedrock reject a text block that has only whitespace.
function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

function toSupportedPart(media: MediaPart): Part {
  // Providers reject a media type that does not match the bytes, so the file signature takes precedence.
  const detectedType = [...SUPPORTED_MEDIA_TYPES].find(([, signature]) => signature.test(media.data))?.[0];
  const mediaType = detectedType ?? media.mediaType;
  const data = SUPPORTED_MEDIA_TYPES.has(mediaType) && normalizeBase64(media.data);
  return data ? { ...media, mediaType, data } : { type: "text", text: mediaToText(media) };
}

// Some servers wrap lines, omit the padding or use the URL-safe alphabet.
function normalizeBase64(data: string): string | undefined {
  if (data.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(data)) return data;
  try {
    return btoa(atob(data.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return undefined;
  }
}

function isToolResult(output: unknown): output is ToolResult {
  const content = isJsonObject(output) && output["content"];
  return Array.isArray(content) && content.every((block) => isJsonObject(block) && "type" in block);
}
