// A copied runtime may include this file without `ai6.ts` or `ai7.ts`, which have the same directive.
/// <reference lib="esnext" />
import type { ContentBlock } from "@modelcontextprotocol/client";
import { isJsonObject, type JsonObject, mapLeaves } from "./json.ts";

/** The complete result of a tool call. */
export interface ToolResult<Structured = unknown> {
  content: ContentBlock[];
  structuredContent?: Structured;
  isError?: boolean;
  _meta?: JsonObject;
}

/** A content block reduced to text or media. `data` is base64. */
export type Part = { type: "text"; text: string } | MediaPart;
export type MediaPart = { type: "media"; mediaType: string; data: string; uri?: string };

type Stringify = (value: unknown) => string;

const TEXT_MEDIA_TYPE =
  /^text\/|[/+](?:x-)?(?:(?:nd)?jsonl?|xml|yaml|toml|csv|(?:java|type|ecma)script|sql|sh|graphql)\s*(?:;|$)|;\s*charset=/i;

/** Converts a result to parts, in order. `structuredContent` is appended unless the content blocks duplicate it. */
export function resultToParts(result: ToolResult, stringify: Stringify = JSON.stringify): Part[] {
  const parts = result.content.map(blockToPart);
  const structured = result.structuredContent;
  // Some servers serialize an absent field as null.
  if (structured === undefined || (structured === null && parts.length > 0)) return parts;
  if (parts.some((part) => part.type === "text" && isSerializationOf(part.text, structured, stringify))) return parts;
  const mediaParts = parts.filter((part) => part.type === "media");
  const withoutBase64 = mapLeaves(structured, (leaf) => {
    const media = mediaParts.find(({ data }) => data !== "" && data === leaf);
    return media ? describeMedia(media) : leaf;
  });
  if (withoutBase64 === structured || !containsAllLeaves(result.content, structured))
    parts.push({ type: "text", text: stringify(withoutBase64) });
  return parts;
}

/**
 * Converts a result to well-formed text for a model. Media of a text type is decoded; other media is described by its
 * type and size.
 * @param result The result of a tool call. It is not modified.
 */
export function resultToText(result: ToolResult): string {
  return resultToParts(result)
    .map((part) => (part.type === "text" ? part.text : mediaToText(part)))
    .join("\n")
    .toWellFormed();
}

/** Returns the description of `media`, followed by its content if that is text, as with `image/svg+xml`. */
export function mediaToText(media: MediaPart): string {
  const text = TEXT_MEDIA_TYPE.test(media.mediaType) && decodeText(media);
  return text ? `${describeMedia(media)}\n${text}` : describeMedia(media);
}

export function describeMedia({ mediaType, data, uri }: MediaPart): string {
  const paddingLength = data.endsWith("==") ? 2 : data.endsWith("=") ? 1 : 0;
  return `[${mediaType}, ${Math.floor((data.length * 3) / 4) - paddingLength} bytes${uri ? `, ${uri}` : ""}]`;
}

/** Returns `undefined` if `data` is not base64, or is not text in the declared charset. */
function decodeText({ mediaType, data }: MediaPart): string | undefined {
  const charset = /;\s*charset="?([\w-]+)/i.exec(mediaType)?.[1];
  // TypeScript 5.9 does not declare `fromBase64`.
  const Bytes = Uint8Array as unknown as { fromBase64(data: string): Uint8Array };
  try {
    return new TextDecoder(charset, { fatal: true, ignoreBOM: false }).decode(Bytes.fromBase64(data));
  } catch {
    return undefined;
  }
}

function blockToPart(block: ContentBlock): Part {
  const fields: JsonObject = block;
  const isResource = block.type === "resource" && isJsonObject(block.resource);
  const { text, data, blob, mimeType, uri } = isResource ? (block.resource as JsonObject) : fields;
  const base64 = data ?? blob;
  if (typeof text === "string" && block.type === "text") return { type: "text", text };
  if (typeof text === "string" && isResource) return { type: "text", text: `[resource ${uri}]\n${text}` };
  if (typeof base64 === "string" && (isResource || typeof mimeType === "string")) {
    const mediaType = typeof mimeType === "string" ? mimeType : "application/octet-stream";
    return { type: "media", mediaType, data: base64, ...(typeof uri === "string" && { uri }) };
  }
  if (block.type === "resource_link") {
    const details = [block.title ?? block.name, block.mimeType, block.description].filter(Boolean).join(", ");
    return { type: "text", text: `[link ${block.uri}] ${details}` };
  }
  return { type: "text", text: JSON.stringify(block) };
}

// Servers duplicate `structuredContent` in a text block, and often wrap that text in an object with one key.
function isSerializationOf(text: string, structured: unknown, stringify: Stringify): boolean {
  const values = isJsonObject(structured) ? Object.values(structured) : [];
  const candidates = values.length === 1 ? [values[0], structured] : [structured];
  if (candidates.includes(text)) return true;
  try {
    const compactJson = JSON.stringify(JSON.parse(text));
    return candidates.some((value) => [compactJson, text].includes(stringify(value)));
  } catch {
    return false;
  }
}

function containsAllLeaves(container: unknown, value: unknown): boolean {
  return new Set(listLeaves(container)).isSupersetOf(new Set(listLeaves(value)));
}

function listLeaves(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(listLeaves) : [value];
}
