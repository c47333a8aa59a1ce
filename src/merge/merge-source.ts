import { applyEdits, markConflicts, renderConflictBlock } from "./edits.ts";
import { replayExtractions } from "./extracted-constants.ts";
import { listImports } from "./merge-imports.ts";
import { mergeProgram } from "./merge-program.ts";
import { listStatements } from "./referenced-names.ts";
import { detectLineBreak } from "./source-text.ts";
import { createParser, isValidSource, parseModule, type SourceFile } from "./syntax-tree.ts";

/** The three inputs of a merge. */
export interface Versions {
  /** The previously generated text. */
  base: string;
  /** The text in the user's project. */
  local: string;
  /** The newly generated text. */
  upstream: string;
}

/**
 * Applies upstream's changes to `versions.local` by syntax tree, and preserves its other text byte for byte. Where the
 * sides conflict, the result has conflict markers. A file that does not parse is merged by lines.
 */
export async function mergeSource(versions: Versions): Promise<string> {
  return mergeByStructure(versions) ?? (await mergeByLines(versions));
}

/** Whether `local` differs from `base` in more than formatting: in code, imported names or comments. */
export function isEdited(base: string, local: string): boolean {
  const [baseFile, localFile] = [base, local].map(createParser());
  return !baseFile || !localFile || getContentSignature(baseFile) !== getContentSignature(localFile);
}

/** Maps each imported name to its module specifier. Returns `undefined` if `text` does not parse. */
export function getImportSources(text: string): Map<string, string> | undefined {
  // The module record needs no syntax tree, which takes many times longer to build.
  const { errors, module } = parseModule(text);
  const sources = module.staticImports.flatMap(({ moduleRequest, entries }) =>
    entries.map(({ importName }) => [importName.name ?? importName.kind, moduleRequest.value] as const),
  );
  return errors.length === 0 ? new Map(sources) : undefined;
}

function mergeByStructure(versions: Versions): string | undefined {
  const parse = createParser();
  const [originalBase, originalLocal, upstream] = [versions.base, versions.local, versions.upstream].map(parse);
  if (!originalBase || !originalLocal || !upstream) return undefined;
  const [base, local] = replayExtractions(originalBase, originalLocal, upstream, parse);
  const edits = mergeProgram(base, local, upstream);
  if (!edits) return undefined;
  const resolutions = new Set([applyEdits(local.text, edits, "local"), applyEdits(local.text, edits, "upstream")]);
  return [...resolutions].every(isValidSource) ? markConflicts(local.text, edits) : undefined;
}

/** The three-way merge of version control, for a file whose structure cannot be merged. */
async function mergeByLines({ base, local, upstream }: Versions): Promise<string> {
  const { diff3Merge } = await import("node-diff3");
  const lineBreak = detectLineBreak(local);
  const splitLines = (text: string): string[] => text.split(/\r?\n/);
  const joinLines = (lines: readonly string[]): string => lines.map((line) => line + lineBreak).join("");
  return diff3Merge(splitLines(local), splitLines(base), splitLines(upstream))
    .map(({ ok = [], conflict }) =>
      conflict ? renderConflictBlock(joinLines(conflict.a), joinLines(conflict.b), lineBreak) : joinLines(ok),
    )
    .join("")
    .slice(0, -lineBreak.length);
}

function getContentSignature(file: SourceFile): string {
  const imports = [...listImports(file)].map(
    ([name, { importedName, source }]) => `${name} ${importedName} ${source.value}`,
  );
  const comments = file.comments.map(({ content }) => content);
  return JSON.stringify([imports.sort(), comments.sort(), listStatements(file).map(({ id }) => id)]);
}
