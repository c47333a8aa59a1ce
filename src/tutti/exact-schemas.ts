import type { ChatRequest } from "./contract.ts";
import type { McpVoice } from "./mcp-voice.ts";
import { isRegisteredForAgent } from "./voice-registry.ts";
import { modelTools } from "./voice-tool.ts";

/** A `beforeLLMCall` hook. It returns a new request and never rejects. */
export type BeforeLLMCall = <Request extends ChatRequest>(
  context: { agent_name: string },
  request: Request,
) => Promise<Request>;

/**
 * Creates a hook that sends the provider each tool's exact schema in place of the output of Tutti's serializer.
 * It works in an agent's `hooks` and in a score's. Other tools, and other agents' tools of the same name, are unchanged.
 *
 * @param voices The voices whose tools get their exact schemas.
 * @example
 * const agent = { voices: [files], hooks: { beforeLLMCall: exactSchemas(files) } };
 */
export function exactSchemas(...voices: McpVoice[]): BeforeLLMCall {
  return async ({ agent_name }, request) => {
    if (!request.tools) return request;
    const agentVoices = voices.filter((voice) => isRegisteredForAgent(voice, agent_name));
    const toolsByName = new Map(
      agentVoices.flatMap(({ tools }) => tools.map((tool) => [tool.name, modelTools.get(tool)])),
    );
    const tools = request.tools.map((tool) => ({
      ...tool,
      input_schema: toolsByName.get(tool.name)?.getInputSchema() ?? tool.input_schema,
    }));
    return { ...request, tools };
  };
}
