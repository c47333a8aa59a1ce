// A model of Tutti's runner, following its documented contract for voices.
import { onTestFinished } from "vitest";
import { zodToJsonSchema } from "zod-to-json-schema";
import { loadEntry } from "./package.ts";

export const { McpVoice, exactSchemas } = loadEntry("mcpin/tutti");

/** A voice that is torn down when the test ends. */
export function createVoice(options) {
  const voice = new McpVoice(options);
  onTestFinished(() => voice.teardown());
  return voice;
}

export const formatCommandLine = (argv) => argv.map((argument) => `"${argument}"`).join(" ");

/** Sets up an agent's voices for one run. Returns what the model is shown, by name, and how its calls are made. */
export async function startRun(voices, { hook, cache, ...contextFields }: Record<string, any> = {}) {
  const context = { session_id: "session", agent_name: "assistant", ...contextFields };
  for (const voice of voices) await voice.setup?.(context);
  const tools = voices.flatMap((voice) => voice.tools);
  const definitions = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: zodToJsonSchema(parameters, { target: "openApi3" }),
  }));
  const request = { messages: [], tools: definitions };
  const sent = (await hook?.(context, request)) ?? request;
  return {
    shown: Object.fromEntries<any>(sent.tools.map((tool) => [tool.name, tool])),
    async call(name, input = {}) {
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) return { content: `Unknown tool "${name}"`, is_error: true };
      let parsed;
      try {
        parsed = tool.parameters.parse(input);
      } catch (error) {
        return { content: error.message, is_error: true };
      }
      const key = `${context.agent_name}::${name}|${JSON.stringify(parsed)}`;
      const result = cache?.get(key) ?? (await tool.execute(parsed, context));
      if (!result.is_error) cache?.set(key, result);
      return result;
    },
  };
}
