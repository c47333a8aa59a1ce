import { runCliClient } from "./cli-client.ts";

void runCliClient({
  program: "skill-mcp-bridge",
  routes: {
    call: "launch",
    "list-tools": "launch",
    "list-servers": "launch",
    start: "launch",
    status: "connect",
    stop: "connect",
  },
  describeFailure: ({ message }) => [JSON.stringify({ success: false, error: message }), 1],
});
