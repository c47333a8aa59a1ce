import { EXIT_CODES } from "../ipc/exit-codes.ts";
import { hasJsonOption, toErrorJson } from "../ipc/json-errors.ts";
import { runCliClient } from "./cli-client.ts";

void runCliClient({
  program: "mcpin",
  routes: {
    call: "launch",
    batch: "launch",
    list: "launch",
    describe: "launch",
    search: "launch",
    resources: "launch",
    prompts: "launch",
    serve: "launch",
    start: "launch",
    status: "connect",
    stop: "connect",
  },
  describeFailure: (error, argv) => [
    hasJsonOption(argv) ? JSON.stringify(toErrorJson(error)) : `mcpin: ${error.message}`,
    EXIT_CODES[error.code],
  ],
});
