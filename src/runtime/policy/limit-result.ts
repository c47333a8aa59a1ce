import { stringifyExactly } from "../core/big-numbers.ts";
import { mediaToText, type Part, resultToParts, type ToolResult } from "../core/content.ts";
import { copyError, isMcpinError } from "../errors.ts";

const IMAGE_OR_PDF = /^(?:image\/(?!svg)|application\/pdf)/;

/**
 * Applies `maxResultCharacters`. A result within the limit is returned as it is. A longer one is reduced to text and
 * media blocks that end with a notice, and has no `structuredContent`, since truncated JSON is not valid.
 */
export function limitResult(result: ToolResult, maxCharacters: number): ToolResult {
  const parts = resultToParts(result, stringifyExactly).map(decodeTextMedia);
  // A model receives the text parts joined by newlines.
  const characterCount = parts.reduce((count, part) => count + (part.type === "text" ? part.text.length + 1 : 0), -1);
  if (characterCount <= maxCharacters) return result;

  let remainingCount = maxCharacters;
  const content = parts.flatMap((part): ToolResult["content"] => {
    if (part.type === "media") {
      const { mediaType: mimeType, data, uri = "" } = part;
      return [
        mimeType.startsWith("image/")
          ? { type: "image", mimeType, data }
          : { type: "resource", resource: { uri, mimeType, blob: data } },
      ];
    }
    const text = sliceText(part.text, Math.max(0, remainingCount));
    remainingCount -= part.text.length + 1;
    return text === "" ? [] : [{ type: "text", text }];
  });
  const { structuredContent: _omitted, ...otherFields } = result;
  return { ...otherFields, content: [...content, { type: "text", text: formatNotice(maxCharacters, characterCount) }] };
}

/** Applies `maxResultCharacters` to an error whose message or `result` holds the output of a server. */
export function limitError(error: unknown, maxCharacters: number): unknown {
  if (!isMcpinError(error) || error.code !== "tool_error") return error;
  const { message, result, summary = "" } = error;
  const maxLength = summary.length + maxCharacters;
  if (message.length <= maxLength) return error;
  const limitedMessage = `${sliceText(message, maxLength)}\n${formatNotice(maxLength, message.length)}`;
  return copyError(error, limitedMessage, result ? { result: limitResult(result as ToolResult, maxCharacters) } : {});
}

function decodeTextMedia(part: Part): Part {
  return part.type === "text" || IMAGE_OR_PDF.test(part.mediaType) ? part : { type: "text", text: mediaToText(part) };
}

function sliceText(text: string, length: number): string {
  // A surrogate pair is not split.
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}

function formatNotice(shownCount: number, totalCount: number): string {
  return `[The result was truncated to ${shownCount} of its ${totalCount} characters by "maxResultCharacters". The call did run.]`;
}
