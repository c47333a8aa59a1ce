import type { InputAnswer, InputHandler, InputRequest } from "../runtime/session/pending-request.ts";
import { toSingleLine } from "../text/visible-text.ts";
import { type Context, canPrompt, printNotice } from "./context.ts";

// The calls of one command share a handler, by which a connection recognizes that they come from the same client.
const handlers = new WeakMap<Context, InputHandler>();

/** Returns the handler that prompts for elicitations on the terminal, one at a time. Without a terminal it declines. */
export function getInputHandler(context: Context): InputHandler {
  return handlers.getOrInsertComputed(context, createInputHandler);
}

function createInputHandler(context: Context): InputHandler {
  let previousPrompt: Promise<unknown> = Promise.resolve();
  const handler: InputHandler = (request, { signal }) => {
    if (!canPrompt(context)) return declineElicitation(request, context);
    const response = previousPrompt.then(async () => {
      const { promptForElicitation } = await import("./prompt-elicitation.ts");
      return promptForElicitation(request, context, AbortSignal.any([signal, context.signal]));
    });
    previousPrompt = response.catch(() => {});
    return response;
  };
  handler.onNotice = (notice) => printNotice(context, `mcpin: ${notice}`);
  return handler;
}

function declineElicitation(request: InputRequest, context: Context): InputAnswer {
  const message = toSingleLine(request.mode === "url" ? `${request.message} (${request.url})` : request.message);
  printNotice(
    context,
    `mcpin: The server "${request.server}" requested input: ${message}\nThe request was declined because there is no terminal. To respond, run the command in a terminal.`,
  );
  return { action: "decline" };
}
