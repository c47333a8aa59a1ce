import type { Catalog } from "../catalog/catalog.ts";
import type { Declaration } from "../config/declaration.ts";
import { requireDeclaration, type Search } from "../config/find-server.ts";
import type { ResolvedServer } from "../config/resolve-server.ts";
import { saveCatalog } from "../connections/catalog-cache.ts";
import type { AcquireOptions } from "../connections/pool.ts";
import type { ConnectionLease } from "../connections/server-connection.ts";
import { createToolSet, type ToolSet } from "../tools/tool-set.ts";
import { createRecorderOptions } from "./audit/record-rejection.ts";
import { type Context, createSearch, getSession, printNotice, type SessionOptions, toPoolServer } from "./context.ts";
import { withoutSpinner } from "./spinner.ts";

export interface OpenOptions extends SessionOptions, Pick<AcquireOptions, "reportsCrashesOnly"> {}

/** The tool set of a server, given by name or URL, on the command's connection pool. Dispose it to release its lease. */
export function openToolSet(server: string, options: OpenOptions, context: Context): ToolSet {
  const search = createSearch(options, context);
  return openDeclaredToolSet(requireDeclaration(server, search), search, context, options);
}

export function openDeclaredToolSet(
  declaration: Declaration,
  search: Search,
  context: Context,
  options: OpenOptions = {},
): ToolSet {
  const acquireOptions: AcquireOptions = {
    declaration,
    session: getSession(options, context),
    reportsCrashesOnly: options.reportsCrashesOnly,
    onWait: () =>
      printNotice(
        context,
        `mcpin: The configuration of "${declaration.name}" changed. Waiting for the old server's pending calls.`,
      ),
  };
  return createToolSet(declaration, {
    ...createRecorderOptions(search, context),
    acquireConnection: (server) => acquireConnection(server, acquireOptions, context),
  });
}

// Each catalog is saved, so that `list` and `search` can show the server later without starting it.
function acquireConnection(server: ResolvedServer, options: AcquireOptions, context: Context): ConnectionLease {
  const { connection, release } = context.pool.acquire(toPoolServer(server, context), options);
  const onCatalog = (catalog: Catalog): void => saveCatalog(server, catalog, context.cwd);
  // The daemon has no terminal of its own on which the installation could show its progress.
  const onInstall = (message: string): void => {
    if (context.daemon && context.terminal.stderr) void withoutSpinner(context, () => printNotice(context, message));
  };
  connection.on("catalog", onCatalog).on("install", onInstall);
  return {
    connection,
    release() {
      connection.off("catalog", onCatalog).off("install", onInstall);
      return release();
    },
  };
}
