import type { Catalog } from "../../catalog/catalog.ts";
import type { ServerTools } from "../../catalog/search/search-tools.ts";
import type { Declaration } from "../../config/declaration.ts";
import { createNoServersError, findAllDeclarations, type Search } from "../../config/find-server.ts";
import { resolveServer } from "../../config/resolve-server.ts";
import { readCachedCatalog } from "../../connections/catalog-cache.ts";
import { isMcpinError, type McpinError } from "../../runtime/errors.ts";
import { type Context, createSearch, printNotice, type SessionOptions } from "../context.ts";
import { combineExitCodes, getExitCode } from "../exit-codes.ts";
import { openDeclaredToolSet } from "../open-tool-set.ts";
import { withListingSpinner } from "./listing-spinner.ts";

export interface CollectOptions extends SessionOptions {
  all?: boolean | undefined;
}

/**
 * Collects every server's tools from its lock or its cached catalog. Only `options.all` starts a server, because a
 * config may come from an untrusted repository. Each omitted server is reported on stderr with the reason.
 */
export async function collectServerTools(
  options: CollectOptions,
  context: Context,
): Promise<{ servers: ServerTools[]; exitCode: number }> {
  const search = createSearch(options, context);
  const { declarations, problems } = findAllDeclarations(search);
  if (declarations.length + problems.length === 0) throw createNoServersError(search);
  const outcomes = await Promise.allSettled(
    declarations.map((declaration) => readCatalog(declaration, options, search, context)),
  );

  const servers: ServerTools[] = [];
  const uncachedNames: string[] = [];
  const failures: { name?: string | undefined; error: McpinError }[] = [...problems];
  for (const [index, outcome] of outcomes.entries()) {
    const { name } = declarations[index] as Declaration;
    if (outcome.status === "rejected") {
      if (!isMcpinError(outcome.reason) || outcome.reason.code === "interrupted") throw outcome.reason;
      failures.push({ name, error: outcome.reason });
    } else if (outcome.value) servers.push({ server: name, tools: outcome.value.tools });
    else uncachedNames.push(JSON.stringify(name));
  }

  for (const { name, error } of failures)
    printNotice(context, `Omitted${name === undefined ? " a file" : ` ${JSON.stringify(name)}`}: ${error.message}`);
  if (uncachedNames.length > 0) {
    printNotice(
      context,
      `Omitted, because not used before: ${uncachedNames.join(", ")}. To start and list one, run \`mcpin list <server>\`; for all, add --all.`,
    );
  }
  const isFailure = options.all || servers.length + uncachedNames.length === 0;
  return { servers, exitCode: isFailure ? combineExitCodes(failures.map(({ error }) => getExitCode(error))) : 0 };
}

/** A server's tools from its lock or its cached catalog. Only `options.all` starts it. */
export async function readCatalog(
  declaration: Declaration,
  options: CollectOptions,
  search: Search,
  context: Context,
): Promise<Catalog | undefined> {
  await using toolSet = openDeclaredToolSet(declaration, search, context, options);
  if (toolSet.lock || options.all) return await withListingSpinner(toolSet, toolSet.list(context.signal), context);
  const cachedCatalog = readCachedCatalog(resolveServer(declaration, context.env), context.cwd);
  return cachedCatalog && toolSet.filter(cachedCatalog);
}
