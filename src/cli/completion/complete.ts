import type { Command, Option } from "commander";
import { findAllDeclarations, requireDeclaration } from "../../config/find-server.ts";
import { getUserHome } from "../../config/variables.ts";
import { isMcpinError } from "../../runtime/errors.ts";
import { escapeInvisible } from "../../text/visible-text.ts";
import { readCatalog } from "../browsing/collect-tools.ts";
import { type Context, createSearch, print } from "../context.ts";
import { parseBashTokens } from "./bash-tokens.ts";

export interface CompleteRequest {
  program: Command;
  shell: string;
  /** The command line after `mcpin`. The last token, which may be empty, is the one to complete. */
  tokens: string[];
}

interface PartialCommandLine {
  command: Command;
  operands: string[];
  config?: string;
  /** The option whose value is being completed. */
  pendingOption?: Option | undefined;
}

/** Prints the completions of a command line, one per line. It reads locks and cached catalogs, and starts no server. */
export async function runCompleteCommand(
  { program, shell, tokens }: CompleteRequest,
  context: Context,
): Promise<number> {
  const argv = shell === "bash" ? parseBashTokens(tokens) : tokens;
  const prefix = argv.at(-1) ?? "";
  const candidates = await listCandidates(parseCommandLine(program, argv.slice(0, -1)), prefix, context).catch(
    (error: unknown) => (isMcpinError(error) ? [] : Promise.reject(error)),
  );
  // Bash replaces only the text after the last word break.
  const startIndex = shell === "bash" ? prefix.search(/[^:=]*$/) : 0;
  for (const candidate of new Set(candidates))
    if (candidate.startsWith(prefix)) print(context, candidate.slice(startIndex));
  return 0;
}

function parseCommandLine(program: Command, argv: readonly string[]): PartialCommandLine {
  const line: PartialCommandLine = { command: program, operands: [] };
  for (const token of argv.flatMap((argument) => /^(--[^=]+)=(.*)$/s.exec(argument)?.slice(1) ?? argument)) {
    const { command, pendingOption, operands } = line;
    if (pendingOption) {
      if (pendingOption.name() === "config") line.config = token;
      line.pendingOption = undefined;
    } else if (token.startsWith("-"))
      line.pendingOption = listOptions(command).find(
        ({ short, long, required }) => required && [short, long].includes(token),
      );
    else {
      const subcommand = operands.length === 0 && command.commands.find((child) => child.name() === token);
      if (subcommand) line.command = subcommand;
      else operands.push(token);
    }
  }
  return line;
}

async function listCandidates(line: PartialCommandLine, prefix: string, context: Context): Promise<readonly string[]> {
  const { command, operands, pendingOption } = line;
  if (pendingOption) return pendingOption.argChoices ?? [];
  if (prefix.startsWith("-")) return listOptions(command).flatMap(({ long }) => long ?? []);
  if (command.commands.length > 0 && operands.every((operand) => operand === "help"))
    return command
      .createHelp()
      .visibleCommands(command)
      .map((child) => child.name());

  const lastArgument = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (lastArgument?.variadic ? lastArgument : undefined);
  const config = line.config?.replace(/^~(?=\/)/, () => getUserHome(context.env));
  const search = createSearch({ config }, context);
  const argumentName = argument?.name() ?? "";
  if (argumentName.includes("server"))
    return findAllDeclarations(search)
      .declarations.map(({ name }) => name)
      .filter(isInsertable);
  if (argumentName !== "tool") return argument?.argChoices ?? [];
  const catalog = await readCatalog(requireDeclaration(operands[0] as string, search), {}, search, context);
  return catalog?.tools.map(({ name }) => name).filter(isInsertable) ?? [];
}

function listOptions(command: Command): Option[] {
  return [...command.createHelp().visibleOptions(command), ...(command.parent ? listOptions(command.parent) : [])];
}

// A name must not control the terminal, add a line of candidates, or become an option or a home directory.
function isInsertable(name: string): boolean {
  return escapeInvisible(name) === name && !/^[-~]|[\t\n]/.test(name);
}
