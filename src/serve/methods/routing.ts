import { describeError, isMcpinError } from "../../runtime/errors.ts";
import { createParamsError } from "../errors.ts";
import type { Gateway } from "../gateway.ts";
import { NAME_SEPARATOR } from "../upstreams/qualified-names.ts";
import type { Upstream } from "../upstreams/upstream.ts";

/** Concatenates a list of each server. One that fails is reported to the operator, and does not affect the others. */
export async function collectLists<Item>(
  gateway: Gateway,
  list: (upstream: Upstream, isQualified: boolean) => Promise<Item[]>,
): Promise<Item[]> {
  const upstreams = gateway.getUpstreams();
  const lists = upstreams
    .filter(({ error }) => !error)
    .map((upstream) =>
      list(upstream, upstreams.length > 1).catch((error: unknown) => {
        if (upstreams.length === 1 || !isMcpinError(error)) throw error;
        gateway.options.onNotice(describeError(error));
        return [];
      }),
    );
  return (await Promise.all(lists)).flat();
}

/** The server of a tool or prompt. Throws an invalid params error if `name` has no server's prefix. */
export function findUpstream(upstreams: readonly Upstream[], name: string): Upstream {
  const upstream =
    upstreams.length === 1 ? upstreams[0] : upstreams.find(({ prefix }) => name.startsWith(prefix + NAME_SEPARATOR));
  if (upstream) return upstream;
  const prefixes = upstreams.map(({ prefix }) => prefix + NAME_SEPARATOR).join(", ");
  throw createParamsError(
    `Unknown name ${JSON.stringify(name)}. ${prefixes ? `Expected it to start with one of: ${prefixes}.` : "No server is pinned."}`,
  );
}
