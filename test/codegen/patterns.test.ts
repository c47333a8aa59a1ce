import { expect, test } from "vitest";
import { getOutputValidator, validateArguments } from "../../src/tools/validators.ts";
import { createToolDefinition } from "../support/servers.ts";
import { vendorScripted } from "../support/vendored.ts";

const EXPONENTIAL = "^([a-zA-Z0-9]+[-_ ]?)+$";
const UNSUPPORTED = "^(a+)+\\1$";
const BASE64 = "^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";
const FILE_NAME = "QuarterlyReportFinalDraftVersionTwo2027.pdf";
const createStringSchema = (pattern) => ({ type: "string", pattern });

// Each row is a schema, a value that is sent and a value that is rejected.
const CASES = {
  simple: [createStringSchema("^[a-z]+$"), "abc", "ABC"],
  exponential: [createStringSchema(EXPONENTIAL), "Report 2027", FILE_NAME],
  quadratic: [createStringSchema("\\s+$"), "a ", `${" ".repeat(500_000)}a`],
  base64: [createStringSchema(BASE64), "QUJD".repeat(5_000_000), "QUJ"],
  modifier: [createStringSchema("^(?i:a)b$"), "Ab", "AB"],
  duplicateGroup: [createStringSchema("^(?:(?<n>a)|(?<n>b))$"), "b", "c"],
  unsupported: [createStringSchema(UNSUPPORTED), `${"a".repeat(60)}!`, 1],
  unsupportedBranch: [{ oneOf: [createStringSchema(UNSUPPORTED), createStringSchema("^b")] }, "b", 1],
  nullable: [{ type: ["string", "null"], pattern: EXPONENTIAL }, null, FILE_NAME],
  propertyNames: [{ type: "object", propertyNames: { pattern: EXPONENTIAL } }, { a: 1 }, { [FILE_NAME]: 1 }],
  patternProperties: [{ type: "object", patternProperties: { [EXPONENTIAL]: false } }, { [FILE_NAME]: 1 }, { a: 1 }],
};

test("generated code and the call pipeline make the same decision for each kind of pattern", async () => {
  const properties = Object.fromEntries(Object.entries(CASES).map(([name, [schema]]) => [name, schema]));
  const definition = createToolDefinition("upload", properties, { outputSchema: { type: "object", properties } });
  const { project, tools } = await vendorScripted({ tools: [definition] });
  for (const [name, [, validValue, invalidValue]] of Object.entries(CASES)) {
    for (const value of [validValue, invalidValue]) {
      const input = { [name]: value };
      const decisions = [
        (await tools.upload.inputSchema.validate(input)).success,
        validateArguments(definition, input, "closed") === undefined,
        getOutputValidator(definition)(input) === undefined,
      ];
      expect(decisions, name).toEqual(Array(3).fill(value === validValue));
    }
  }
  expect((await tools.upload.inputSchema.jsonSchema).properties).toMatchObject(properties);
  expect(project.read("mcps/s/upload.ts").match(/\.regex\(.*?\/u\)/g)).toEqual(Array(2).fill(".regex(/^[a-z]+$/u)"));
});

test("when a RegExp overflows the stack, an argument is rejected with the cause and a result is kept", async () => {
  const properties = { text: createStringSchema("^[a-z]+$") };
  const outputSchema = { type: "object", properties };
  const { project } = await vendorScripted({ tools: [createToolDefinition("typed", properties, { outputSchema })] });
  const script = project.compile(`import { mcpSTools } from "./mcps/s/index";
    const { inputSchema, execute } = mcpSTools.typed;
    const value = { text: "a".repeat(20_000_000) };
    const { structuredContent } = await execute({ result: { content: [], structuredContent: value } }, {});
    console.log((await inputSchema.validate(value)).error.message);
    console.log((await inputSchema["~standard"].validate(value)).issues[0].message);
    console.log(structuredContent.text.length);`);
  // V8 enters this mode by itself after a process has compiled many expressions.
  const { stdout, stderr } = await project.startNode(["--no-regexp-optimization", script]).done;
  expect(stdout, stderr).toMatch(/^(?:.*too large to check.*\n){2}20000000\n$/);
});
