import { renderSignature } from "../../catalog/signature.ts";
import { type Context, print, type SessionOptions } from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { withListingSpinner } from "./listing-spinner.ts";

export interface DescribeArguments extends SessionOptions {
  server: string;
  tools: string[];
}

/** Prints each tool's signature or, with --json, its full definition. Several definitions form an array. */
export async function runDescribeCommand(args: DescribeArguments, context: Context): Promise<number> {
  await using toolSet = openToolSet(args.server, args, context);
  const pendingTools = Promise.all(args.tools.map((name) => toolSet.find(name, context.signal)));
  const tools = await withListingSpinner(toolSet, pendingTools, context);
  if (args.json) print(context, JSON.stringify(tools.length === 1 ? tools[0] : tools));
  else print(context, tools.map(renderSignature).join("\n\n"));
  return 0;
}
