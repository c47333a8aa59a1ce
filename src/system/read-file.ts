import { readFileSync, type Stats, statSync } from "node:fs";
import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { describeError, McpinError } from "../runtime/errors.ts";

export const MAX_CONFIG_BYTES = 16 * 1024 * 1024;

const lenientDecoder = new TextDecoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true });

/** Returns the metadata of `path`, or `undefined` if it does not exist or is inaccessible to this user. */
export function findStats(path: string, readStats: typeof statSync = statSync): Stats | undefined {
  try {
    return readStats(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "EACCES", "ELOOP"].includes(String((error as NodeJS.ErrnoException).code))) return undefined;
    throw createReadError(path, describeError(error));
  }
}

/** Returns a file's text without a byte order mark, or `undefined` if the file does not exist. */
export function readText(path: string): string | undefined {
  try {
    return lenientDecoder.decode(readFileSync(path));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(String((error as NodeJS.ErrnoException).code))) return undefined;
    throw createReadError(path, describeError(error));
  }
}

/** Like `readText`, for a hand-written file. Rejects one that exceeds the size limit or is not UTF-8. */
export function readConfigText(path: string): string | undefined {
  const stats = findStats(path);
  if (!stats) return undefined;
  // Reading a pipe or a device might block indefinitely.
  if (!stats.isFile()) throw createReadError(path, "it is not a regular file.");
  if (stats.size > MAX_CONFIG_BYTES)
    throw createReadError(path, "it is larger than the limit of 16 MiB for a config file.");
  try {
    return strictDecoder.decode(readFileSync(path));
  } catch (error) {
    const isEncodingError = error instanceof TypeError;
    throw createReadError(path, isEncodingError ? "it is not UTF-8 text. Save it as UTF-8." : describeError(error));
  }
}

/**
 * Reads a versioned JSON file that mcpin wrote, or returns `undefined` if it does not exist.
 * `findIssue` describes the first invalid field, as in "`tools[3].file` must be a string", or returns `undefined`.
 * `conflictHint` is the next step for a file with merge conflict markers.
 */
export function readStoredJson<Stored>(
  path: string,
  versionKey: string,
  version: number,
  findIssue: (value: JsonObject) => string | undefined,
  conflictHint = "Run `mcpin update` to resolve them",
): Stored | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const createCorruptFileError = (issue: string, hint = "Restore it from version control"): McpinError =>
    new McpinError("corrupt_file", `${path} is damaged: ${issue}. ${hint}.`, { path });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (/^<{7} /m.test(text)) throw createCorruptFileError("it contains merge conflict markers", conflictHint);
    throw createCorruptFileError(describeError(error));
  }
  if (!isJsonObject(value)) throw createCorruptFileError("its root must be an object");
  if (Number(value[versionKey]) > version) {
    const message = `${path} was written by a newer mcpin (format ${value[versionKey]}). Upgrade mcpin to read it.`;
    throw new McpinError("newer_format", message, { path });
  }
  const issue = value[versionKey] === version ? findIssue(value) : `\`${versionKey}\` must be ${version}`;
  if (issue !== undefined) throw createCorruptFileError(issue);
  return value as Stored;
}

function createReadError(path: string, details: string): McpinError {
  return new McpinError("unreadable_file", `Could not read ${path}: ${details}`, { path });
}
