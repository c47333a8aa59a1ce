import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { runAgent } from "../support/agent.ts";
import { createProject } from "../support/project.ts";
import { createScriptedServer } from "../support/servers.ts";

const stringSchema = { type: "string" };
const properties = { tenantId: { ...stringSchema, minLength: 2 }, region: { enum: ["eu", "us"] }, query: stringSchema };
const createObjectSchema = (fields, keywords = {}) => ({ type: "object", properties: fields, ...keywords });
const required = ["tenantId", "query"];
const TOOLS = Object.entries({
  closed: createObjectSchema(properties, { required }),
  open: createObjectSchema(properties, { required, additionalProperties: true }),
  either: {
    type: "object",
    oneOf: [
      createObjectSchema({ tenantId: stringSchema, id: stringSchema }, { required: ["tenantId", "id"] }),
      { $ref: "#/$defs/byName" },
    ],
    $defs: {
      byName: createObjectSchema({ tenantId: stringSchema, name: stringSchema }, { required: ["tenantId", "name"] }),
    },
  },
  tree: {
    $ref: "#/$defs/node",
    $defs: { node: createObjectSchema({ tenantId: stringSchema, child: { $ref: "#/$defs/node" } }) },
  },
  dropped: createObjectSchema({ query: stringSchema }),
  droppedOpen: createObjectSchema({ query: stringSchema }, { additionalProperties: true }),
  empty: createObjectSchema({}),
  retyped: createObjectSchema({ tenantId: { type: "integer" } }, { additionalProperties: true }),
}).map(([name, inputSchema]) => ({ name, inputSchema }));

const TYPED_CONTEXT = `
  import { z } from "zod";
  export const scoped = bindArguments(
    { ...app.closed, contextSchema: z.object({ id: z.string() }) },
    { tenantId: ({ context }) => context.id },
  );
  void generateText({ model: "m", prompt: "p", tools: { scoped }, toolsContext: { scoped: { id: "acme" } } });
  // @ts-expect-error the context is needed
  void generateText({ model: "m", prompt: "p", tools: { scoped } });`;

async function vendorTools(ai) {
  const project = createProject({ ai });
  const server = createScriptedServer(project, { tools: TOOLS });
  await project.runExpectingSuccess(["add", "--name", "app", "-y", "--", ...server.command]);
  return { project, server };
}

const getSentArguments = (output) => JSON.parse(output.value).arguments;

describe.each([6, 7])("bindArguments with ai %i", (ai) => {
  const createContextOptions = (context) =>
    ai === 7 ? { toolsContext: { open: context } } : { experimental_context: context };

  test("hides an argument from the model and sets it on each call", async () => {
    const { project, server } = await vendorTools(ai);
    const source = `export * from "./mcps/app/index"; export * from "./mcps/app/client"; export * from "./mcps/_runtime/ai${ai}"; export { z } from "zod";`;
    const app = await import(pathToFileURL(project.compile(source)).href);
    onTestFinished(() => app.closeMcpClient());
    const { bindArguments, z } = app;
    const approvals: unknown[] = [];
    const tools = {
      closed: bindArguments(app.closedTool, { tenantId: "acme" }),
      open: bindArguments(app.openTool, { tenantId: async (call) => (call.context ?? call.experimental_context).id }),
      twice: bindArguments(bindArguments(app.openTool, { tenantId: "acme" }), { region: () => "eu" }),
      either: bindArguments(app.eitherTool, { tenantId: "acme" }),
      tree: bindArguments(app.treeTool, { tenantId: "acme" }),
      tooShort: bindArguments(app.closedTool, { tenantId: "a" }),
      unset: bindArguments(app.closedTool, { tenantId: "acme", region: () => undefined }),
      edited: bindArguments(
        {
          ...app.closedTool,
          inputSchema: app.toolSchema(z.object({ tenantId: z.string(), query: z.string().transform((q) => `${q}!`) })),
          inputExamples: [{ input: { tenantId: "acme", query: "q" } }],
          needsApproval: (input) => approvals.push(input) === 0,
        },
        { tenantId: "acme" },
      ),
    };
    const accepted = [
      ["closed", { query: "q" }, { query: "q", tenantId: "acme" }],
      ["open", { query: "q", extra: 1 }, { query: "q", extra: 1, tenantId: "from-context" }],
      ["twice", { query: "q" }, { query: "q", tenantId: "acme", region: "eu" }],
      ["either", { name: "n" }, { name: "n", tenantId: "acme" }],
      ["tree", { child: { tenantId: "nested" } }, { child: { tenantId: "nested" }, tenantId: "acme" }],
      ["edited", { query: "q" }, { query: "q!", tenantId: "acme" }],
    ];
    const rejected = [
      ["closed", { query: "q", tenantId: "other" }, 'Unrecognized key: "tenantId"'],
      ["open", { query: "q", tenantId: "other" }, 'Unrecognized key: "tenantId"'],
      ["twice", { query: "q", tenantId: "other" }, 'Unrecognized key: "tenantId"'],
      ["twice", { query: "q", region: "us" }, 'Unrecognized key: "region"'],
      ["twice", { query: 1 }, "expected string"],
      ["closed", { query: "q", extra: 1 }, 'Unrecognized key: "extra"'],
      ["either", { id: "1", name: "n" }, "nothing was sent"],
      ["tree", [], "expected object"],
      ["tooShort", { query: "q" }, "tenantId"],
      ["unset", { query: "q" }, '"region" is undefined'],
      ["edited", {}, "query"],
    ];
    const { shown: modelTools, outputs } = await runAgent(tools, [...accepted, ...rejected], {
      ai,
      ...createContextOptions({ id: "from-context" }),
    });

    expect(outputs.slice(0, accepted.length).map(getSentArguments)).toEqual(accepted.map((row) => row[2]));
    expect(outputs.slice(accepted.length)).toEqual(
      rejected.map((row) => ({ type: "error-text", value: expect.stringContaining(row[2] as string) })),
    );
    expect(server.events("call")).toHaveLength(accepted.length);
    expect(approvals).toEqual([{ query: "q!", tenantId: "acme" }]);

    expect(modelTools.twice.inputSchema).toEqual(
      createObjectSchema({ query: stringSchema }, { required: ["query"], additionalProperties: true }),
    );
    expect(Object.keys(modelTools.either.inputSchema.properties)).toEqual(["id", "name"]);
    expect(Object.keys(modelTools.tree.inputSchema.properties)).toEqual(["child"]);
    expect(modelTools.tree.inputSchema.$defs.node.properties).toHaveProperty("tenantId");
    expect(JSON.stringify({ ...modelTools, tree: undefined })).not.toMatch(/tenantId|acme/);

    const direct = await tools.closed.execute({ query: "q", tenantId: "other" }, {});
    expect(JSON.parse(direct.content[0].text).arguments).toEqual({ query: "q", tenantId: "acme" });
  });

  test("removes the argument from the input type, and is a type error if upstream removed or retyped it", async () => {
    const { project } = await vendorTools(ai);
    project.write(
      "agent.ts",
      `import { generateText } from "ai";
      import { bindArguments } from "./mcps/_runtime/ai${ai}.js";
      import { mcpAppTools as app } from "./mcps/app/index.js";

      export const closed = bindArguments(app.closed, { tenantId: "acme" });
      export const open = bindArguments(app.open, { tenantId: async ({ toolCallId }) => toolCallId });
      export const twice = bindArguments(open, { region: "eu" });
      export const either = bindArguments(app.either, { tenantId: "acme" });
      void generateText({ model: "m", prompt: "p", tools: { closed, open, twice, either } });
      ${ai === 7 ? TYPED_CONTEXT : ""}

      type InputOf<Tool extends { execute: (input: never, options: never) => unknown }> = Parameters<Tool["execute"]>[0];
      export const inputs: [InputOf<typeof closed>, InputOf<typeof twice>] = [{ query: "q" }, { query: "q", extra: 1 }];
      // @ts-expect-error bound
      export const supplied: InputOf<typeof closed> = { query: "q", tenantId: "other" };
      // @ts-expect-error an open object keeps its other properties
      export const incomplete: InputOf<typeof twice> = {};

      const bindingsVariable = { tenantId: "acme", query: "q" };
      // @ts-expect-error dropped
      bindArguments(app.dropped, { tenantId: "acme" });
      // @ts-expect-error dropped, and not in a literal
      bindArguments(app.dropped, bindingsVariable);
      // @ts-expect-error dropped from an open object
      bindArguments(app.droppedOpen, { tenantId: () => "acme" });
      // @ts-expect-error dropped with all others
      bindArguments(app.empty, { tenantId: "acme" });
      // @ts-expect-error now a number
      bindArguments(app.retyped, { tenantId: "acme" });
      // @ts-expect-error now a number
      bindArguments(app.retyped, { tenantId: () => "acme" });
      // @ts-expect-error not among the values
      bindArguments(app.closed, { region: "mars" });
      // @ts-expect-error may be undefined
      bindArguments(app.closed, { region: undefined });
      // @ts-expect-error bound already
      bindArguments(open, { tenantId: "acme" });
      `,
    );
    expect(await project.typecheck()).toBe("");
  });
});
