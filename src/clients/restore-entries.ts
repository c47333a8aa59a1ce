import { isDeepStrictEqual } from "node:util";
import { isServeEntry } from "../config/serve-entry.ts";
import type { JsonObject } from "../runtime/core/json.ts";
import { copyError, isMcpinError, McpinError } from "../runtime/errors.ts";
import { type Document, isEquivalent, isolateValue, readMembers, updateValue } from "./edit/document.ts";
import { type Edit, revertEdit, revertLines } from "./edit/revert-edit.ts";
import { findOriginals } from "./find-originals.ts";
import { parseServeArgv } from "./launcher.ts";
import type { Scope } from "./scopes.ts";
import { readCommand } from "./serve-fields.ts";

/** What became of one entry that runs `mcpin serve`. */
interface RestoreOutcome {
  name: string;
  /** `rebuilt` is a restoration without a backup, and `kept` is for an entry that `import` did not write. */
  status: "restored" | "rebuilt" | "kept" | "failed";
  error?: McpinError;
}

/** Replaces the entries that `import --connect` wrote in `scopes` by their originals. `backups` is newest first. */
export function restoreEntries(
  document: Document,
  scopes: readonly Scope[],
  backups: readonly Edit[],
): { document: Document; outcomes: RestoreOutcome[] } {
  let restored = document;
  const outcomes: RestoreOutcome[] = [];
  for (const scope of scopes) {
    const serveEntries = [...readMembers(document, scope.keyPath)].filter(([, raw]) => isServeEntry(raw));
    if (serveEntries.length === 0) continue;
    const scopeBackups = backups.map((edit) => {
      const [before] = isolateValue({ ...document, text: edit.before }, scope.keyPath);
      const [after] = isolateValue({ ...document, text: edit.after }, scope.keyPath);
      return {
        edit: { before: before.text, after: after.text },
        before: readMembers(before, scope.keyPath),
        after: readMembers(after, scope.keyPath),
      };
    });
    let [isolated, reinsertValue] = isolateValue(restored, scope.keyPath);
    for (const [name, raw] of serveEntries as [string, JsonObject][]) {
      const backup = scopeBackups.find(
        ({ before, after }) => isServeEntry(after.get(name)) && !isServeEntry(before.get(name)),
      );
      if (!backup && !parseServeArgv(readCommand(raw).argv)) {
        outcomes.push({ name, status: "kept" });
        continue;
      }
      try {
        isolated = replaceEntry(isolated, scope, name, findOriginals(name, raw, scope, backup), backup?.edit);
        outcomes.push({ name, status: backup ? "restored" : "rebuilt" });
      } catch (error) {
        if (!isMcpinError(error)) throw error;
        const message = `${error.message} Restore the entry from version control, or write the server's command or URL into it.`;
        outcomes.push({ name, status: "failed", error: copyError(error, message) });
      }
    }
    restored = reinsertValue(isolated);
  }
  if (restored === document) return { document, outcomes };
  return { document: selectEquivalent(restored, generateReversions(document, scopes, backups)), outcomes };
}

// A combined entry, or a table that is split across the file, gets its layout back only with the whole edit.
function* generateReversions(
  document: Document,
  scopes: readonly Scope[],
  backups: readonly Edit[],
): Generator<Document | undefined> {
  yield* listEarlierVersions(document, backups);
  for (const edit of backups) {
    for (const keyPath of [[], ...scopes.map((scope) => scope.keyPath)]) yield revertEdit(document, edit, keyPath);
    yield revertLines(document, edit);
  }
}

function replaceEntry(
  document: Document,
  { keyPath }: Scope,
  name: string,
  originals: ReadonlyMap<string, JsonObject>,
  edit: Edit | undefined,
): Document {
  const entries = readMembers(document, keyPath);
  let edited = document;
  for (const [originalName, fields] of originals) {
    if (originalName !== name && entries.has(originalName) && !isDeepStrictEqual(entries.get(originalName), fields))
      throw new McpinError("duplicate_name", `Another entry now has the name of its server "${originalName}".`);
    edited = updateValue(edited, [...keyPath, originalName], fields);
  }
  if (!originals.has(name)) edited = updateValue(edited, [...keyPath, name], undefined);
  return selectEquivalent(edited, [edit && revertEdit(document, edit, [...keyPath, name])]);
}

/** Prefers a candidate, which has the original formatting, if it is equivalent to `document`. */
function selectEquivalent(document: Document, candidates: Iterable<Document | undefined>): Document {
  return Iterator.from(candidates).find((candidate) => candidate && isEquivalent(candidate, document)) ?? document;
}

/** The texts from which `import --connect` alone has produced `document`. */
function listEarlierVersions(document: Document, backups: readonly Edit[]): Document[] {
  const versions: Document[] = [];
  for (const { before, after } of backups)
    if (after === (versions.at(-1) ?? document).text) versions.push({ ...document, text: before });
  return versions;
}
