import type { ServerTools } from "../../catalog/search/search-tools.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { type Context, formatCount, print, printNotice } from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { type CollectOptions, collectServerTools } from "./collect-tools.ts";
import { formatToolLine, quoteName, toToolJson } from "./format-tool.ts";
import { withListingSpinner } from "./listing-spinner.ts";

export interface ListArguments extends CollectOptions {
  server?: string | undefined;
}

/** Prints the tools of one server, or of every pinned or cached server, one per line. */
export async function runListCommand(args: ListArguments, context: Context): Promise<number> {
  const { servers, exitCode } =
    args.server === undefined
      ? await collectServerTools(args, context)
      : { servers: [await listServerTools(args.server, args, context)], exitCode: 0 };
  if (args.json) {
    print(
      context,
      JSON.stringify(servers.flatMap(({ server, tools }) => tools.map((tool) => toToolJson(server, tool)))),
    );
    return exitCode;
  }
  const lines = servers.flatMap(({ server, tools }) =>
    args.server === undefined
      ? [
          `${quoteName(server)} (${formatCount(tools.length, "tool")})`,
          ...tools.map((tool) => `  ${formatToolLine(tool)}`),
        ]
      : tools.map(formatToolLine),
  );
  if (lines.length > 0) print(context, lines.join("\n"));
  return exitCode;
}

async function listServerTools(name: string, args: ListArguments, context: Context): Promise<ServerTools> {
  await using toolSet = openToolSet(name, args, context);
  const { tools, malformed = [] } = await withListingSpinner(toolSet, toolSet.list(context.signal), context);
  for (const tool of malformed) printNotice(context, toSingleLine(`Omitted "${tool.name}": ${tool.problem}.`));
  if (tools.length === 0) printNotice(context, `The server "${toolSet.name}" has no tools.`);
  return { server: toolSet.name, tools };
}
