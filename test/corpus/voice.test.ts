import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import {
  closeRootSchema,
  compileWithAjv,
  createSeededRandom,
  findMissingFacts,
  sampleValue,
} from "../support/schema-oracle.ts";
import { createScriptedServer } from "../support/servers.ts";
import { listCatalogNames, readCatalog } from "../support/shared.ts";
import { createVoice, exactSchemas, formatCommandLine, startRun } from "../support/tutti.ts";

const SAMPLES_PER_TOOL = 40;
const SAMPLES_PER_CATALOG = 400;
const metaschema = new Ajv2020();

async function createCatalogVoice(name) {
  const { tools } = readCatalog(name);
  // The voice omits the tools that a server reserves for its UI.
  const definitions = tools.filter(({ _meta }) => _meta?.ui?.visibility?.includes("model") ?? true);
  const project = createProject();
  const server = createScriptedServer(project, { tools });
  return { definitions, voice: createVoice({ server: formatCommandLine(server.command), cwd: project.root }) };
}

function expectProviderCompatible({ name, input_schema }) {
  expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
  expect(metaschema.validateSchema(input_schema), name).toBe(true);
  expect(input_schema.type).toBe("object");
  expect(Object.keys(input_schema).join(" ")).not.toMatch(/\b(?:anyOf|oneOf|allOf|enum|const|not)\b/);
}

/** Unifies equivalent forms: OpenAPI's `nullable`, an integer's exclusive bound, and the `type` of an `enum`. */
function canonicalizeSchema(node) {
  if (Array.isArray(node)) return node.map(canonicalizeSchema);
  if (typeof node !== "object" || node === null) return node;
  const schema = Object.fromEntries<any>(
    Object.entries(node).map(([key, value]) => [key, key === "default" ? value : canonicalizeSchema(value)]),
  );
  if (schema.nullable === true) schema.type = [schema.type, "null"];
  if (schema.type === "integer" && Number.isInteger(schema.exclusiveMinimum)) {
    schema.minimum = schema.exclusiveMinimum + 1;
    delete schema.exclusiveMinimum;
  }
  if (schema.type === "integer" && Array.isArray(schema.enum)) schema.type = "number";
  return schema;
}

// These are neither a property, a description nor a constraint.
const IGNORED_FACTS = /^\S* (?:title|discriminator|format "int32") ?/;

test.each([
  ["the 21 real servers", listCatalogNames().filter((name) => !name.startsWith("large/"))],
  ["the large catalog", listCatalogNames().filter((name) => name.startsWith("large/"))],
])(
  "Tutti's serializer preserves the complete schema of 98% of the tools of %s",
  { timeout: 600_000 },
  async (label, names) => {
    const losses: string[] = [];
    let toolCount = 0;
    for (const name of names) {
      const { definitions, voice } = await createCatalogVoice(name);
      const shown = Object.values((await startRun([voice])).shown);
      expect(shown).toHaveLength(definitions.length);
      for (const [index, { name: tool, inputSchema }] of definitions.entries()) {
        expectProviderCompatible(shown[index]);
        const missing = findMissingFacts(
          canonicalizeSchema(inputSchema),
          canonicalizeSchema(shown[index].input_schema),
        );
        const lostFacts = missing.filter((fact) => !IGNORED_FACTS.test(fact));
        if (lostFacts.length > 0) losses.push(`${name} ${tool}: ${lostFacts.join("; ").slice(0, 200)}`);
      }
      toolCount += definitions.length;
      await voice.teardown();
    }
    console.log(`${label}: ${toolCount - losses.length} of ${toolCount} complete\n${losses.join("\n")}`);
    expect(1 - losses.length / toolCount).toBeGreaterThanOrEqual(0.98);
  },
);

test.each(listCatalogNames())(
  "with the hook every tool of %s is shown completely, and parse agrees with Ajv and changes nothing",
  { timeout: 600_000 },
  async (name) => {
    const { definitions, voice } = await createCatalogVoice(name);
    const shown = Object.values((await startRun([voice], { hook: exactSchemas(voice) })).shown);
    const random = createSeededRandom(2);
    const resultCounts = { true: 0, false: 0 };
    for (const [index, { name: tool, description, title, inputSchema }] of definitions.entries()) {
      expectProviderCompatible(shown[index]);
      expect(shown[index].description).toBe(description || title || "");
      expect(findMissingFacts(inputSchema, shown[index].input_schema), tool).toEqual([]);

      const isValid = compileWithAjv(closeRootSchema(inputSchema));
      const { parameters } = voice.tools[index];
      for (let round = 0; round < Math.max(SAMPLES_PER_TOOL, SAMPLES_PER_CATALOG / definitions.length); round++) {
        const input = sampleValue(inputSchema, random, [0, 0.05, 0.3][round % 3]);
        const parse = () => parameters.parse(structuredClone(input));
        resultCounts[String(isValid(input))]++;
        if (isValid(input)) expect(parse(), tool).toStrictEqual(input);
        else expect(parse, `${tool} ${JSON.stringify(input)}`).toThrow("are not valid");
      }
    }
    expect(Math.min(resultCounts.true, resultCounts.false)).toBeGreaterThan(definitions.length);
  },
);
