import { expect, test } from "vitest";
import { runAgent } from "../support/agent.ts";
import {
  closeRootSchema,
  compileWithAjv,
  createSeededRandom,
  findMissingFacts,
  sampleValue,
} from "../support/schema-oracle.ts";
import { listCatalogNames, readCatalog } from "../support/shared.ts";
import { vendorScripted } from "../support/vendored.ts";

const SAMPLES_PER_TOOL = 40;

test.each(listCatalogNames())(
  "every tool of %s is shown completely, validated as Ajv does, sent unchanged and compiles",
  { timeout: 600_000 },
  async (name) => {
    const catalog = readCatalog(name);
    const { project, tools } = await vendorScripted({ tools: catalog.tools });
    // A tool that is meant only for an app's UI is not offered to the model.
    const definitions = catalog.tools.filter(({ _meta }) => _meta?.ui?.visibility?.includes("model") ?? true);
    expect(await project.typecheck()).toBe("");
    const keys = new Map(
      project.readJson("mcps/s/tools.lock.json").tools.map(({ key, definition }) => [definition.name, key]),
    );
    const { shown } = await runAgent(tools);
    expect(Object.keys(shown)).toHaveLength(definitions.length);

    const random = createSeededRandom(1);
    const resultCounts = { true: 0, false: 0 };
    for (const definition of definitions) {
      const key = keys.get(definition.name);
      expect(shown[key].description ?? "").toBe(definition.description || definition.title || "");
      expect(findMissingFacts(definition.inputSchema, shown[key].inputSchema), definition.name).toEqual([]);
      expect(JSON.stringify(shown[key].inputSchema)).not.toMatch(/"\$schema"|imum":-?9007199254740991/);

      const isValid = compileWithAjv(closeRootSchema(definition.inputSchema));
      let lastValid;
      for (let round = 0; round < SAMPLES_PER_TOOL; round++) {
        const input = sampleValue(definition.inputSchema, random, [0, 0.05, 0.3][round % 3]);
        const validation = await tools[key].inputSchema.validate(structuredClone(input));
        expect(validation.success, `${definition.name} ${JSON.stringify(input)}`).toBe(isValid(input));
        resultCounts[validation.success]++;
        if (!validation.success) continue;
        expect(validation.value).toEqual(input);
        lastValid = validation.value;
      }
      if (!lastValid) continue;
      // The echo has no structured content, which is an error for a tool with an output schema.
      const result = await tools[key].execute(lastValid, {}).catch((error) => error.result);
      expect(JSON.parse(result.content[0].text)).toEqual({ tool: definition.name, arguments: lastValid });
    }
    expect(Math.min(resultCounts.true, resultCounts.false)).toBeGreaterThan(definitions.length);
  },
);
