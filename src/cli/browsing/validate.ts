import { type Declaration, isUrl } from "../../config/declaration.ts";
import { createNoServersError, findAllDeclarations, type Search } from "../../config/find-server.ts";
import { resolveServer } from "../../config/resolve-server.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import { selectLock } from "../../lock/select-lock.ts";
import { expandBoundValue } from "../../policy/bound-value.ts";
import { isMcpinError, McpinError } from "../../runtime/errors.ts";
import { matchLockfile } from "../../runtime/stdio/lockfile.ts";
import { readEffectiveLockfile } from "../../tools/effective-lockfile.ts";
import { createToolSet } from "../../tools/tool-set.ts";
import { type Context, createSearch, formatCount, type GlobalOptions, print, printNotice } from "../context.ts";
import { quoteName } from "./format-tool.ts";

interface ValidServer {
  name: string;
  file: string | undefined;
  transport: "stdio" | "http" | "sse";
  pinnedTools: number | undefined;
}

/** Validates the entry, the variables, the lock and the policy of every declared server. It starts nothing. */
export async function runValidateCommand(options: GlobalOptions, context: Context): Promise<number> {
  const search = createSearch(options, context);
  const { declarations, problems } = findAllDeclarations(search);
  if (declarations.length + problems.length === 0) throw createNoServersError(search);
  const servers = declarations.flatMap((declaration) => {
    try {
      return validateServer(declaration, search);
    } catch (error) {
      if (!isMcpinError(error)) throw error;
      problems.push({ name: declaration.name, file: declaration.file as string, error });
      return [];
    }
  });

  if (options.json) {
    const rows = problems.map(({ name, file, error }) => ({ name, file, message: error.message }));
    print(context, JSON.stringify({ valid: problems.length === 0, servers, problems: rows }));
  } else {
    for (const { name, file, transport, pinnedTools } of servers) {
      const pinnedSuffix = pinnedTools === undefined ? "" : `, ${formatCount(pinnedTools, "pinned tool")}`;
      print(context, `${quoteName(name)} (${transport}${pinnedSuffix}) ${file}`);
    }
    for (const message of new Set(problems.map(({ error }) => error.message)))
      printNotice(context, `mcpin: ${message}`);
  }
  return problems.length === 0 ? 0 : EXIT_CODES.usage;
}

function validateServer(declaration: Declaration, search: Search): ValidServer {
  const { name, file } = declaration;
  const { lock, policySources } = createToolSet(declaration, { search });
  const pinnedTools = lock?.tools.length;
  for (const { policy, declaration: owner } of policySources) {
    const value = Object.values(policy.toolOverrides ?? {}).map(({ bind }) => bind);
    expandBoundValue({ value, isJsonText: false, declaration: owner }, search.env, new Map());
  }
  const { entry } = resolveServer(declaration, search.env);
  const lockfile = readEffectiveLockfile(selectLock(declaration, search), { search });
  if (lockfile && "command" in entry) matchLockfile(lockfile, entry, name);
  if (!("url" in entry)) return { name, file, transport: "stdio", pinnedTools };
  if (!isUrl(entry.url) || !URL.canParse(entry.url))
    throw new McpinError(
      "invalid_config",
      `The server "${name}" in ${file}: "url" must be an http:// or https:// URL.`,
      { server: name, path: file },
    );
  return { name, file, transport: entry.type ?? "http", pinnedTools };
}
