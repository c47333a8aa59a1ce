import { globSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { parseSync } from "oxc-parser";

/** Each runtime module's text, split at the extensions of its relative imports, which `add` fills in for the user. */
export function splitRuntimeSources(directory) {
  const files = globSync("**/*.ts", { cwd: directory, exclude: ["**/*.test.ts"] }).sort();
  return Object.fromEntries(
    files.map((file) => {
      const name = file.replaceAll(sep, "/").slice(0, -".ts".length);
      return [name, splitModule(name, join(directory, file))];
    }),
  );
}

function splitModule(name, path) {
  const text = readFileSync(path, "utf8");
  const { staticImports, staticExports, dynamicImports } = parseSync(path, text).module;
  const requests = [...staticImports, ...staticExports.flatMap(({ entries }) => entries), ...dynamicImports]
    .map(({ moduleRequest }) => moduleRequest)
    .filter((request) => request && text.startsWith('".', request.start));
  const spans = [...new Map(requests.map(({ start, end }) => [start, end]))].sort(([a], [b]) => a - b);
  const offsets = spans.map(([, end]) => end - '.ts"'.length);
  const imports = spans.map(([start], index) => posix.join(name, "..", text.slice(start + 1, offsets[index])));
  const starts = [0, ...offsets.map((offset) => offset + ".ts".length)];
  return { imports: [...new Set(imports)], segments: starts.map((start, index) => text.slice(start, offsets[index])) };
}
