// A stdio server that repeats its arguments and environment on stderr and in errors. It then behaves as the scripted one,
// whose script is its first argument. With DIE set, it exits at the start.
import { behaviours } from "./scripted-tools.mjs";

const echoedText = `${process.argv.join(" ")} ${JSON.stringify(process.env)}`;
console.error(echoedText);
if (process.env.DIE) process.exit(1);
behaviours.rpc_error = () => Promise.reject({ code: -32603, message: echoedText });
behaviours.fail = () => ({
  content: [{ type: "text", text: echoedText }],
  structuredContent: { known: echoedText },
  isError: true,
});
await import("./scripted.mjs");
