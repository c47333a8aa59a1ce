const CONTEXT_WORDS = 8;
// Beyond this a text was rewritten, and the search for its shortest diff would take quadratic time.
const MAX_EDITS = 400;

/** Two texts as one, with `[-removed-]` and `{+added+}` words. Only unchanged ranges are shortened. */
export async function diffWords(before: string, after: string): Promise<string> {
  const { diffArrays } = await import("diff/lib/diff/array.js");
  const [beforeTokens, afterTokens] = [splitWords(before), splitWords(after)];
  const parts = diffArrays(beforeTokens, afterTokens, { maxEditLength: MAX_EDITS }) ?? [
    { value: beforeTokens, removed: true, added: false },
    { value: afterTokens, removed: false, added: true },
  ];
  let [text, removed, added] = ["", "", ""];
  const flushChange = (): void => {
    text += (removed && `[-${escapeDiffMarkers(removed)}-]`) + (added && `{+${escapeDiffMarkers(added)}+}`);
    [removed, added] = ["", ""];
  };
  for (const [index, part] of parts.entries()) {
    const words = part.value.join("");
    // Changes with only a space between them read better as one.
    const joinsChanges = words === " " && removed !== "" && added !== "" && index < parts.length - 1;
    if (part.removed || (joinsChanges && !part.added)) removed += words;
    if (part.added || (joinsChanges && !part.removed)) added += words;
    if (part.removed || part.added || joinsChanges) continue;
    flushChange();
    text += escapeDiffMarkers(elideContext(part.value, index > 0, index < parts.length - 1));
  }
  flushChange();
  return text;
}

// Scripts that are written without spaces go character by character.
function splitWords(text: string): string[] {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}_]+|\s+|./gsu) ?? [];
}

function elideContext(tokens: readonly string[], followsChange: boolean, precedesChange: boolean): string {
  const [head, tail] = [followsChange, precedesChange].map((isKept) => (isKept ? CONTEXT_WORDS * 2 : 0)) as [
    number,
    number,
  ];
  if (tokens.length <= head + tail + CONTEXT_WORDS) return tokens.join("");
  return `${tokens.slice(0, head).join("")}…${tokens.slice(tokens.length - tail).join("")}`;
}

// A server's own brackets must not be read as diff markers.
function escapeDiffMarkers(text: string): string {
  return text.replace(/\[(?=-)|-(?=\])|\{(?=\+)|\+(?=\})/g, "$&\\");
}
