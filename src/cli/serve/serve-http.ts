import { addAbortListener } from "node:events";
import { McpinError } from "../../runtime/errors.ts";
import { Gateway, type GatewayOptions } from "../../serve/gateway.ts";
import { isLoopbackHost } from "../../serve/http/access.ts";
import { listenOnHttp } from "../../serve/http/listen.ts";
import { limitHeapGrowth } from "../../system/heap-growth.ts";
import { type Context, printNotice } from "../context.ts";

const TOKEN_VARIABLE = "MCPIN_SERVE_TOKEN";

/** Serves until SIGTERM or SIGINT, and then drains. It runs in its own process, never in the daemon. */
export async function runHttpServer(
  address: string,
  requiresToken: boolean,
  options: GatewayOptions,
  context: Context,
): Promise<number> {
  const { host, port } = parseAddress(address);
  if (!requiresToken && !isLoopbackHost(host))
    throw new McpinError(
      "invalid_option",
      `--no-auth requires a loopback address, got "${host}". Set ${TOKEN_VARIABLE} instead.`,
    );
  const token = requiresToken ? readToken(context) : undefined;
  const allowedHosts = context.env["MCPIN_SERVE_HOSTS"]?.match(/[^\s,]+/g) ?? [];
  using gateway = new Gateway({ ...options, secret: token });
  const server = await listenOnHttp(gateway, { host, port, token, allowedHosts });
  limitHeapGrowth();
  const { promise: stopRequest, resolve: requestStop } = Promise.withResolvers<unknown>();
  process.once("SIGTERM", requestStop);
  addAbortListener(context.signal, requestStop);
  printNotice(
    context,
    `Serving ${gateway
      .getUpstreams()
      .map(({ name }) => name)
      .join(", ")} at ${server.url}`,
  );
  await stopRequest;
  await server.drain();
  return 0;
}

function parseAddress(address: string): { host: string; port: number } {
  const [, ipv6Host, host = ipv6Host ?? "127.0.0.1", port] =
    /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+)):)?(\d+)$/i.exec(address) ?? [];
  if (Number(port) <= 65_535) return { host, port: Number(port) };
  throw new McpinError(
    "invalid_option",
    `Expected --http to be PORT or HOST:PORT, such as 8080 or [::1]:8080, got "${address}".`,
  );
}

function readToken({ env }: Context): string {
  const token = env[TOKEN_VARIABLE]?.trim();
  if (token) return token;
  throw new McpinError(
    "missing_variable",
    `--http requires a bearer token. Set ${TOKEN_VARIABLE} to a long random value or, on a loopback address, pass --no-auth.`,
    { variable: TOKEN_VARIABLE },
  );
}
