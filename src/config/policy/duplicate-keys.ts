import { loadJsonc } from "../formats/parse-json.ts";
import { POLICY_KEYS } from "./policy.ts";
import { createPolicyError } from "./read-field.ts";

const CHECKED_KEYS: readonly unknown[] = [...POLICY_KEYS, "requirePinned"];

/** A JSON parser keeps only the last of two equal keys, which would silently drop the rules under the first. */
export function rejectDuplicatePolicyKeys(text: string, path: string): void {
  if (!CHECKED_KEYS.some((key) => text.includes(`"${key}"`))) return;
  const seenPaths = new Set<string>();
  loadJsonc().visit(text, {
    onObjectProperty(key, _offset, _length, lineIndex, _column, getParentPath) {
      const keys = [...getParentPath(), key];
      if (!keys.some((segment) => CHECKED_KEYS.includes(segment))) return;
      if (seenPaths.has(JSON.stringify(keys)))
        throw createPolicyError(
          { label: `${path}:${lineIndex + 1}`, keys: keys.map(String) },
          "appears twice. Merge the two.",
        );
      seenPaths.add(JSON.stringify(keys));
    },
  });
}
