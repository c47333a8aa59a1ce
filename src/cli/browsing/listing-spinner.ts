import type { ToolSet } from "../../tools/tool-set.ts";
import type { Context } from "../context.ts";
import { withSpinner } from "../spinner.ts";

/** Shows a spinner while `listing` waits for an unpinned server. A pinned server is read from its lock. */
export function withListingSpinner<Result>(
  toolSet: ToolSet,
  listing: Promise<Result>,
  context: Context,
): Promise<Result> {
  return toolSet.lock ? listing : withSpinner(`Listing the tools of "${toolSet.name}"`, listing, context);
}
