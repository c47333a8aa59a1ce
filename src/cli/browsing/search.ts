import { searchTools } from "../../catalog/search/search-tools.ts";
import { type Context, formatCount, print, printNotice } from "../context.ts";
import { type CollectOptions, collectServerTools } from "./collect-tools.ts";
import { formatToolLine, quoteName, toToolJson } from "./format-tool.ts";

export interface SearchArguments extends CollectOptions {
  queryTerms: string[];
  limit: number;
}

/** Prints the tools that match the query, in order of relevance. */
export async function runSearchCommand(args: SearchArguments, context: Context): Promise<number> {
  const { servers, exitCode } = await collectServerTools(args, context);
  const matches = searchTools(args.queryTerms.join(" "), servers, args.limit);
  if (args.json) {
    const rows = matches.map(({ server, tool, score }) => ({
      ...toToolJson(server, tool),
      score: Number(score.toFixed(3)),
    }));
    print(context, JSON.stringify(rows));
  } else if (matches.length > 0) {
    print(context, matches.map(({ server, tool }) => `${quoteName(server)} ${formatToolLine(tool)}`).join("\n"));
  } else if (servers.length === 0) {
    printNotice(context, "No server was searched.");
  } else {
    printNotice(
      context,
      `No tool matches, on ${formatCount(servers.length, "server")}. Try other search terms, or \`mcpin list\`.`,
    );
  }
  return exitCode;
}
