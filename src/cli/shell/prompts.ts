import { sendIdempotentRequest } from "../../connections/fetch-catalog.ts";
import { type Part, resultToParts, type ToolResult } from "../../runtime/core/content.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import { formatSuggestions } from "../../text/suggestions.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { type Context, type GlobalOptions, print, printNotice } from "../context.ts";
import { openToolSet } from "../open-tool-set.ts";
import { coercePairs } from "./key-values.ts";
import { filterObjects, listItems } from "./list-items.ts";
import { printJson, printParts } from "./print-result.ts";
import { readArguments } from "./read-arguments.ts";
import { reportLostState } from "./send-call.ts";

const STRING_ARGUMENTS_SCHEMA = { additionalProperties: { type: "string" } };

export interface PromptsRequest extends GlobalOptions {
  server: string;
  name: string | undefined;
  argv: string[];
  timeout?: number | undefined;
}

export async function runPromptsCommand(request: PromptsRequest, context: Context): Promise<number> {
  const { server, name, timeout } = request;
  const options = { abortSignal: context.signal, timeoutMs: timeout && timeout * 1000 };
  const input = await readArguments(request.argv, context);
  const args = Array.isArray(input) ? coercePairs(input, STRING_ARGUMENTS_SCHEMA) : input;
  await using toolSet = openToolSet(server, request, context);
  await using _notice = { [Symbol.asyncDispose]: async () => reportLostState(toolSet, context) };
  const connection = toolSet.getConnection();
  const prompts = await listItems(connection, "prompts", options);
  if (name === undefined) {
    printPromptList(prompts, request, context);
    return 0;
  }
  assertValidPromptRequest(prompts, name, args);
  const response = await sendIdempotentRequest(connection.getClient, "prompts/get", { name, arguments: args }, options);
  if (request.json) printJson(response, request, context);
  else printParts(filterObjects(response["messages"]).flatMap(messageToParts), request, context, false);
  return 0;
}

function printPromptList(prompts: JsonObject[], flags: GlobalOptions, context: Context): void {
  if (flags.json) printJson(prompts, flags, context);
  else if (prompts.length === 0) printNotice(context, "The server has no prompts.");
  else
    print(
      context,
      prompts
        .map((prompt) =>
          `${formatPromptSignature(prompt)}  ${toSingleLine(String(prompt["description"] ?? ""))}`.trimEnd(),
        )
        .join("\n"),
    );
}

function assertValidPromptRequest(prompts: JsonObject[], name: string, args: JsonObject): void {
  const prompt = prompts.find((candidate) => candidate["name"] === name);
  if (!prompt) {
    const names = prompts.map((other) => String(other["name"]));
    throw new McpinError("unknown_prompt", `The server has no prompt "${name}".${formatSuggestions(name, names)}`);
  }
  const declaredArguments = filterObjects(prompt["arguments"]);
  const missingArgument = declaredArguments.find(
    (argument) => argument["required"] && !Object.hasOwn(args, String(argument["name"])),
  );
  const unknownKey = Object.keys(args).find((key) => !declaredArguments.some((argument) => argument["name"] === key));
  const nonStringKey = Object.keys(args).find((key) => typeof args[key] !== "string");
  const createArgumentError = (issue: string): McpinError =>
    new McpinError("invalid_arguments", `The prompt ${formatPromptSignature(prompt)} ${issue}.`);
  if (unknownKey !== undefined) throw createArgumentError(`has no argument "${unknownKey}"`);
  if (missingArgument) throw createArgumentError(`requires the argument "${missingArgument["name"]}"`);
  if (nonStringKey !== undefined) throw createArgumentError(`requires "${nonStringKey}" to be a string`);
}

function formatPromptSignature(prompt: JsonObject): string {
  const names = filterObjects(prompt["arguments"]).map(({ name, required }) => `${name}${required ? "" : "?"}`);
  return toSingleLine(`${prompt["name"]}(${names.join(", ")})`);
}

function messageToParts({ role, content }: JsonObject): Part[] {
  const blocks: unknown = filterObjects([content].flat());
  return [{ type: "text", text: `[${role}]` }, ...resultToParts({ content: blocks } as ToolResult)];
}
