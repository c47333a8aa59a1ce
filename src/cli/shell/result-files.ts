import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeError, McpinError } from "../../runtime/errors.ts";
import { getMcpinHome } from "../../system/home.ts";
import { removeOldFiles } from "../../system/old-files.ts";
import type { Context } from "../context.ts";

const RETENTION_MS = 7 * 24 * 3600 * 1000;
const CLEANUP_INTERVAL_MS = 3600 * 1000;
// The server controls the media type, so it maps only to extensions that are not executable.
const EXTENSION_SUBTYPES = "png gif webp avif bmp tiff wav ogg flac aac webm mp4 pdf json csv zip".split(" ");
const EXTENSIONS = new Map([
  ...EXTENSION_SUBTYPES.map((subtype) => [subtype, subtype] as const),
  ...Object.entries({ jpeg: "jpg", jpg: "jpg", "svg+xml": "svg", mpeg: "mp3", mp3: "mp3", plain: "txt", gzip: "gz" }),
]);

let lastCleanupAt = 0;

/** Writes a file that only the user can read, and returns its path, or a `write_failed` error if no directory is writable. */
export function saveResultFile(
  content: string | Buffer,
  extension: string,
  { env, cwd }: Context,
): { path?: string; saveError?: McpinError } {
  const resultsDirectory = join(getMcpinHome(env, cwd), "results");
  const writeFileIn = (directory: string): string => {
    const path = join(directory, `${randomBytes(6).toString("hex")}.${extension}`);
    writeFileSync(path, content, { mode: 0o600, flag: "wx" });
    return path;
  };
  try {
    prepareResultsDirectory(resultsDirectory);
    return { path: writeFileIn(resultsDirectory) };
  } catch {
    // The tool has already run, so a read-only home directory, as in some sandboxes, must not lose its result.
    try {
      return { path: writeFileIn(mkdtempSync(join(tmpdir(), "mcpin-"))) };
    } catch (cause) {
      const message = `The request completed, but its result could not be saved in ${resultsDirectory} or ${tmpdir()}: ${describeError(cause)}. Set MCPIN_HOME to a writable directory.`;
      return { saveError: new McpinError("write_failed", message, { path: resultsDirectory, cause }) };
    }
  }
}

function prepareResultsDirectory(directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  if (Date.now() - lastCleanupAt <= CLEANUP_INTERVAL_MS) return;
  lastCleanupAt = Date.now();
  removeOldFiles(directory, RETENTION_MS);
}

export function getFileExtension(mediaType: string): string {
  return EXTENSIONS.get(/\/(?:x-)?([^;\s]*)/.exec(mediaType.toLowerCase())?.[1] ?? "") ?? "bin";
}
