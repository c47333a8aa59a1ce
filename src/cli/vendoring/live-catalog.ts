import type { Catalog } from "../../catalog/catalog.ts";
import type { ResolvedServer } from "../../config/resolve-server.ts";
import { type Context, toPoolServer } from "../context.ts";
import { withSpinner } from "../spinner.ts";

/** Fetches the upstream catalog, ignoring locks and filters. A terminal shows a spinner meanwhile. */
export async function fetchLiveCatalog(server: ResolvedServer, context: Context): Promise<Catalog> {
  // A private server stops on release, while the command generates its files.
  const { connection, release } = context.pool.acquire(toPoolServer(server, context), { isPrivate: true });
  const listing = connection.getCatalog({ refresh: true, abortSignal: context.signal }).finally(release);
  return withSpinner(`Listing the tools of "${server.name}"`, listing, context);
}
