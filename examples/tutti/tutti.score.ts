// Run it from this directory: tutti-ai run assistant "What is on my list?"
import { AnthropicProvider, defineScore } from "@tuttiai/core";
import { exactSchemas, McpVoice } from "mcpin/tutti";

const files = new McpVoice({
  server: "npx -y @modelcontextprotocol/server-filesystem notes",
  includeTools: ["read_text_file", "list_*"],
});
const memory = new McpVoice({
  server: "npx -y @modelcontextprotocol/server-memory",
  excludeTools: ["delete_*"],
  prefix: "memory_",
});

export default defineScore({
  provider: new AnthropicProvider(),
  agents: {
    assistant: {
      name: "assistant",
      model: "claude-sonnet-4-20250514",
      system_prompt: "Respond using the user's notes, and store important facts in memory.",
      voices: [files, memory],
      permissions: ["network", "filesystem"],
      hooks: { beforeLLMCall: exactSchemas(files, memory) },
    },
  },
});
