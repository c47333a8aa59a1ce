import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { cacheByStat } from "../../system/file-cache.ts";
import { readText } from "../../system/read-file.ts";
import type { ServerEntry } from "../declaration.ts";
import { parseJson } from "../formats/parse-json.ts";

/** A client's settings, from the file `path`. */
export interface Settings {
  path: string;
  config: JsonObject;
}

/** The setting that disables a server. */
interface DisablingSetting {
  key: string;
  path: string;
}

/** What a client's settings, outside the entry, impose on a server. */
export interface Restrictions extends Pick<ServerEntry, "includeTools" | "excludeTools"> {
  disabledBy?: DisablingSetting | undefined;
  /** Glob patterns of the tools that need approval. */
  approvalTools?: string[] | undefined;
}

/** Reads those of `paths` that exist. Throws if one cannot be parsed and may contain a restriction. */
export function readSettings(paths: string[]): Settings[] {
  return [...new Set(paths)].flatMap((path) => readSettingsFile(path) ?? []);
}

/** The strings in `value`, which a client expects to be an array of them. */
export function listStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

export function getMember(value: unknown, key: string): unknown {
  return isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

// `~/.claude.json` is large and changes often, so it is parsed only if it has a restricting key with a value.
const RESTRICTING_KEY =
  /"(?:(?:disabled|denied|exclude)\w*|deny)"\s*:\s*(?!\s|\[\s*\])|"(?:allow(?:ed)?(?:MCPServers)?|enabled|tools|permissions?)"\s*:\s*(?!\s|true)/i;

const readSettingsFile = cacheByStat((path, stats): Settings | undefined => {
  const text = stats.isFile() ? (readText(path) ?? "") : "";
  const config = RESTRICTING_KEY.test(text) ? parseJson(text, path) : undefined;
  return isJsonObject(config) ? { path, config } : undefined;
});
