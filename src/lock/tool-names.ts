import { hashSha256 } from "../system/sha256.ts";
import type { Lock, ToolNames } from "./lock.ts";

const PROVIDER_SAFE = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;
const MAX_KEY_LENGTH = 64;
const MAX_STEM_LENGTH = 200;
// mcpin's own files, and the device names that Windows reserves.
const RESERVED_FILE = /^(?:index|client|con|prn|aux|nul|com\d|lpt\d)$/i;

/**
 * Assigns names to the tools that `existingNames` lacks. The result does not depend on the order of `toolNames`.
 * File names differ by more than case, because some file systems are case-insensitive.
 */
export function assignToolNames(
  toolNames: readonly string[],
  existingNames: ReadonlyMap<string, ToolNames>,
  naming?: Lock["naming"],
): Map<string, ToolNames> {
  const assignedNames = new Map(existingNames);
  const usedNames = { key: new Set(["__proto__"]), file: new Set<string>(), export: new Set<string>() };
  const reserveNames = (names: ToolNames): void => {
    usedNames.key.add(names.key);
    usedNames.file.add(names.file.toLowerCase());
    usedNames.export.add(names.export);
  };
  existingNames.forEach(reserveNames);

  // A name that is already a valid key takes precedence in a collision.
  const unnamedTools = toolNames.filter((name) => !existingNames.has(name)).sort();
  const candidates = unnamedTools.map((name) => ({ name, preferred: getPreferredNames(name, naming) }));
  const { valid = [], converted = [] } = Object.groupBy(candidates, ({ name, preferred }) =>
    preferred.key === name ? "valid" : "converted",
  );
  for (const { name, preferred } of [...valid, ...converted]) {
    const names = {
      key: findUnusedName(preferred.key, name, (key) => usedNames.key.has(key)),
      file: findUnusedName(preferred.file, name, (file) => usedNames.file.has(file.toLowerCase())),
      export: findUnusedName(preferred.export, name, (stem) => usedNames.export.has(stem)),
    };
    reserveNames(names);
    assignedNames.set(name, names);
  }
  return assignedNames;
}

/** Converts `get-user` to `getUser`. Existing capitals are kept, except at the start. */
export function toCamelCase(text: string): string {
  const pascalCase = toPascalCase(text);
  return pascalCase.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase());
}

export function toPascalCase(text: string): string {
  return text
    .split(/[^A-Za-z\d]+/)
    .map((segment) => segment.charAt(0).toUpperCase() + segment.slice(1))
    .join("");
}

function getPreferredNames(name: string, naming: Lock["naming"]): ToolNames {
  const legacyStem = naming === "mcp-to-ai-sdk" ? name.replace(/\W/g, "") : "";
  const stem = /^[A-Za-z_]/.test(legacyStem) && legacyStem.length <= MAX_STEM_LENGTH ? legacyStem : undefined;
  const key = toProviderSafeKey(stem ?? name);
  const file = stem ?? key;
  return {
    key,
    file: RESERVED_FILE.test(file) ? `${file}-tool` : file,
    export: stem ?? toCamelCase(key).replace(/^(?![A-Za-z])/, "_"),
  };
}

function toProviderSafeKey(name: string): string {
  if (PROVIDER_SAFE.test(name)) return name;
  const withoutDiacritics = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const slug = withoutDiacritics
    .split(/[^\w-]+/)
    .filter(Boolean)
    .join("_")
    .replace(/^(?=[\d-])/, "_");
  return slug && slug.length <= MAX_KEY_LENGTH ? slug : appendHash(slug || "tool", name);
}

function findUnusedName(preferred: string, toolName: string, isUsed: (candidate: string) => boolean): string {
  let candidate = preferred;
  for (let seed = toolName; isUsed(candidate); seed += "+") candidate = appendHash(preferred, seed);
  return candidate;
}

function appendHash(stem: string, seed: string): string {
  const suffix = `_${hashSha256(JSON.stringify(seed)).slice(0, 6)}`;
  return stem.slice(0, MAX_KEY_LENGTH - suffix.length) + suffix;
}
