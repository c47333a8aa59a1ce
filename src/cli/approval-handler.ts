import { toSingleLine } from "../text/visible-text.ts";
import type { ApprovalHandler } from "../tools/approval.ts";
import { type Context, canPrompt, printNotice } from "./context.ts";
import { readLine } from "./read-line.ts";
import { withoutSpinner } from "./spinner.ts";

/** The handler that asks for approval on the terminal, or `undefined` if there is no terminal. */
export function createApprovalHandler(context: Context): ApprovalHandler | undefined {
  if (!canPrompt(context)) return undefined;
  return ({ server, tool, displayArguments }) =>
    withoutSpinner(context, async () => {
      printNotice(context, toSingleLine(`The tool "${tool}" of "${server}" requires approval. Its arguments:`));
      printNotice(context, JSON.stringify(displayArguments, undefined, 2));
      context.stderr.write("Approve this call? [y/N] ");
      const line = await readLine(context.stdin, context.signal);
      if (line === undefined) context.stderr.write("\n");
      return /^y(?:es)?$/i.test(line?.trim() ?? "");
    });
}
