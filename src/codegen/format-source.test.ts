import { expect, test } from "vitest";
import { formatSource, formatSources } from "./format-source.ts";

test("modules that are formatted together get the same text as each alone", async () => {
  const source = '// Header\nimport {z} from "zod";\n\nexport type A = 1;\n\nexport const a = `\n\n// text\n`;';
  const sources = [source, source, "// Header\nexport const b = {\nc: 1};"];
  expect(await formatSources(sources)).toEqual(await Promise.all(sources.map(formatSource)));
});
