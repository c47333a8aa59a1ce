// The accuracy of `search` on held-out queries: `npm run bench:search -- <directory>`, with the catalog directory that
// search-queries.json names. Do not tune the ranking to these queries.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { searchTools } from "../src/catalog/search/search-tools.ts";
import querySet from "./search-queries.json" with { type: "json" };

const [catalogDirectory] = process.argv.slice(2);
if (!catalogDirectory) {
  console.error(`Expected the path of a copy of ${querySet.catalogs}.`);
  process.exit(2);
}

const results = querySet.collections.flatMap(({ servers, queries }) => {
  const catalogs = Object.entries(servers).map(([server, file]) => ({ server, tools: readTools(file) }));
  return Object.entries(queries).flatMap(([kind, expectedByQuery]) =>
    Object.entries(expectedByQuery).map(([query, expectedTools]) => ({
      kind,
      index: searchTools(query, catalogs, 5).findIndex(({ server, tool }) =>
        expectedTools.includes(`${server}/${tool.name}`),
      ),
    })),
  );
});
for (const [kind, group] of Map.groupBy(results, ({ kind }) => kind)) reportAccuracy(kind, group);
reportAccuracy(
  "all but indirect (target 90%)",
  results.filter(({ kind }) => kind !== "indirect"),
);

function readTools(file) {
  const { tools } = JSON.parse(readFileSync(join(catalogDirectory, file), "utf8")).metadata.remote_server_response;
  return tools.map(({ input_schema: inputSchema, ...tool }) => ({ ...tool, inputSchema }));
}

function reportAccuracy(label, group) {
  const formatShare = (isMatch) => `${((100 * group.filter(isMatch).length) / group.length).toFixed(1)}%`;
  const [first, firstFive] = [({ index }) => index === 0, ({ index }) => index >= 0].map(formatShare);
  console.log(`- ${label}, ${group.length} queries: ${first} first, ${firstFive} in the first 5`);
}
