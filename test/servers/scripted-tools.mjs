// What the scripted server's tools do. A tool of any other name behaves as `echo`.
import { setTimeout as delay } from "node:timers/promises";

const createTextResult = (value) => ({ content: [{ type: "text", text: value }] });
let count = 0;

export const behaviours = {
  echo: (args, { params }) => createTextResult(JSON.stringify({ tool: params.name, arguments: args })),
  /** The request as it was on the wire. */
  wire: (_args, { line }) => createTextResult(line),
  count: () => createTextResult(String(++count)),
  whoami: () =>
    createTextResult(JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env, argv: process.argv })),
  /** Responds with `result`, or with the JSON text `json`. */
  reply: ({ result, json }) => json ?? result,
  typed: ({ result, json }) => json ?? result,
  fail: () => ({ ...createTextResult("it went wrong"), isError: true }),
  rpc_error: () => Promise.reject({ code: -32603, message: "Internal error" }),
  crash() {
    process.stderr.write("about to crash\n");
    process.exit(9);
  },
  async sleep({ ms, progressEveryMs }, { notify, params }) {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const sendProgress = () =>
      notify("notifications/progress", { progressToken, progress: ++progress, message: "working" });
    const timer =
      progressEveryMs && progressToken !== undefined ? setInterval(sendProgress, progressEveryMs) : undefined;
    await delay(ms);
    clearInterval(timer);
    return createTextResult("slept");
  },
  large: ({ bytes }) => createTextResult("x".repeat(bytes)),
  async noisy({ bytes }) {
    await new Promise((resolve) => process.stderr.write(`${"n".repeat(99)}\n`.repeat(bytes / 100), resolve));
    return createTextResult("done");
  },
};

export const defaultTools = Object.keys(behaviours).map((name) => ({
  name,
  description: `The ${name} tool`,
  inputSchema: { type: "object" },
  ...(name === "typed" && {
    outputSchema: { type: "object", properties: { id: { type: "integer" } }, required: ["id"] },
  }),
}));
