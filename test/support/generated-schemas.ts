import { expect } from "vitest";
import { createToolDefinition } from "./servers.ts";
import { vendorScripted } from "./vendored.ts";

/**
 * Vendors one tool for each schema, which becomes its argument `value` so that it is not closed like a root.
 * Returns each tool's input schema, or `undefined` for a tool that was skipped. The generated code must compile.
 */
export async function vendorSchemas(schemas) {
  const tools = schemas.map((schema, index) => {
    // With an `$id`, the schema's references resolve against the schema instead of the tool's root.
    const value = typeof schema === "boolean" ? schema : { $id: "https://example.test/value", ...schema };
    const tool = createToolDefinition(`t${index}`, { value });
    return { ...tool, inputSchema: { ...tool.inputSchema, required: ["value"] } };
  });
  const vendored = await vendorScripted({ tools });
  expect(await vendored.project.typecheck()).toBe("");
  return tools.map(({ name }) => vendored.tools[name]?.inputSchema);
}
