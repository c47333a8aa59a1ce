import { estimateTokenCount } from "tokenx";
import { expect, test } from "vitest";
import { toStrictTools } from "../../src/runtime/ai7.ts";
import { runAgent } from "../support/agent.ts";
import { listCatalogNames, readCatalog } from "../support/shared.ts";
import { expectStrictSchema } from "../support/strict-mode.ts";
import { vendorScripted } from "../support/vendored.ts";

test.each(listCatalogNames())(
  "the token estimate for %s is within 15 percent, and most tools have a valid strict schema",
  { timeout: 600_000 },
  async (catalogName) => {
    const { added, tools } = await vendorScripted({ tools: readCatalog(catalogName).tools });
    const modelTools = Object.values((await runAgent(tools)).shown);
    const tokenCount = estimateTokenCount(
      modelTools
        .map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }))
        .join(""),
    );
    const estimate = Number(/about ([\d,]+) tokens/.exec(added.stdout)[1].replaceAll(",", ""));
    const strictTools = Object.values(await toStrictTools(tools)).filter(({ strict }) => strict);
    expect(Math.abs(estimate / tokenCount - 1)).toBeLessThan(0.15);
    expect(strictTools.length).toBeGreaterThan(modelTools.length / 2);
    for (const { inputSchema } of strictTools) expectStrictSchema(inputSchema.jsonSchema);
  },
);
