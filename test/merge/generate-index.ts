import { formatSource } from "../../src/codegen/format-source.ts";
import { generateIndexFile } from "../../src/codegen/index-file.ts";

/** The text of the `index.ts` of tools with these names. */
export function generateIndex(names) {
  const tools = names.map((name) => ({ key: name, file: name, export: name }));
  const layout = { aiMajor: 7, extension: ".js", isCommonJs: false, runtimePath: "../_runtime" } as const;
  return formatSource(generateIndexFile({ export: "mcp", tools }, layout).source);
}
