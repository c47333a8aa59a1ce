import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isJsonObject } from "../../runtime/core/json.ts";
import { describeError, McpinError } from "../../runtime/errors.ts";
import { findStats, readStoredJson, readText } from "../../system/read-file.ts";

const MANIFEST_FILE = ".generated.json";

export interface WrittenFile {
  path: string;
  /** An edited file is `kept`, or `conflict` if its generated text has also changed. Neither is overwritten. */
  outcome: "wrote" | "unchanged" | "kept" | "conflict";
}

/** Writes `contents` into `directory`, and records each file's hash so that the next run can detect local edits. */
export function writeSkillFiles(directory: string, contents: Record<string, string>): WrittenFile[] {
  const manifestPath = join(directory, MANIFEST_FILE);
  // An untrusted repository could point a symbolic link at any of the user's files.
  const subdirectories = Object.keys(contents)
    .map(dirname)
    .filter((name) => name !== ".");
  const symlinkName = [MANIFEST_FILE, ...subdirectories, ...Object.keys(contents)].find((name) =>
    findStats(join(directory, name), lstatSync)?.isSymbolicLink(),
  );
  if (symlinkName)
    throw new McpinError(
      "path_conflict",
      `${join(directory, symlinkName)} is a symbolic link, so nothing was written. Remove it first.`,
      { path: join(directory, symlinkName) },
    );
  const manifest = readStoredJson<{ hashes: Record<string, string> }>(
    manifestPath,
    "version",
    1,
    ({ hashes }) => (isJsonObject(hashes) ? undefined : "`hashes` must be an object"),
    "Resolve the conflict, then run `mcpin skill` again",
  );

  const hashes = { ...manifest?.hashes };
  const plan = Object.entries(contents).map(([name, text]) => {
    const path = join(directory, name);
    const outcome = planOutcome(readText(path), hashes[name], hashText(text));
    if (outcome === "conflict" && !manifest)
      throw new McpinError(
        "path_conflict",
        `mcpin did not write ${path}, so it was not overwritten. Choose another --name or --out.`,
        { path },
      );
    if (outcome !== "conflict") hashes[name] = hashText(text);
    return { path, outcome, text };
  });
  try {
    for (const name of [".", ...subdirectories]) mkdirSync(join(directory, name), { recursive: true });
    for (const { path, outcome, text } of plan) if (outcome === "wrote") writeFileSync(path, text);
    writeFileSync(manifestPath, `${JSON.stringify({ version: 1, hashes }, undefined, 2)}\n`);
  } catch (error) {
    throw new McpinError("write_failed", `Could not write the skill in ${directory}: ${describeError(error)}`, {
      path: directory,
      cause: error,
    });
  }
  return plan.map(({ path, outcome }) => ({ path, outcome }));
}

function planOutcome(
  localText: string | undefined,
  baseHash: string | undefined,
  generatedHash: string,
): WrittenFile["outcome"] {
  if (localText === undefined) return "wrote";
  if (hashText(localText) === generatedHash) return "unchanged";
  if (hashText(localText) === baseHash) return "wrote";
  return baseHash === generatedHash ? "kept" : "conflict";
}

// Git may convert line endings on checkout, which does not count as an edit.
function hashText(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");
}
