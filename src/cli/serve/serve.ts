import { randomBytes } from "node:crypto";
import type { Environment } from "../../runtime/core/environment.ts";
import { McpinError } from "../../runtime/errors.ts";
import { Gateway, type GatewayOptions } from "../../serve/gateway.ts";
import { serveOnStdio } from "../../serve/stdio.ts";
import { type Context, createSearch, type GlobalOptions, printNotice, toPoolServer } from "../context.ts";

export interface ServeArguments extends GlobalOptions {
  names: string[];
  search?: boolean | undefined;
  http?: string | undefined;
  /** False with `--no-auth`. */
  auth: boolean;
}

/** Serves one client on stdio or, with `--http`, any number until the process is signalled. */
export async function runServeCommand(args: ServeArguments, context: Context): Promise<number> {
  const session = `serve-${randomBytes(8).toHex()}`;
  const acquireConnection: GatewayOptions["acquireConnection"] = (resolved, declaration) => {
    const server = toPoolServer(resolved, context);
    if (declaration.entry.shared) return context.pool.acquire(server, { declaration });
    return context.pool.acquire(server, { declaration, session, isPrivate: true });
  };
  const options: GatewayOptions = {
    names: args.names,
    // A server that is pinned in user scope refers to this variable, to start where its client did.
    search: { ...createSearch(args, context), env: setVariable(context.env, "MCPIN_CLIENT_CWD", context.cwd) },
    searchMode: args.search,
    acquireConnection,
    onNotice: (message) => printNotice(context, `mcpin: ${message}`),
  };
  if (args.http !== undefined)
    return (await import("./serve-http.ts")).runHttpServer(args.http, args.auth, options, context);
  if (!args.auth) throw new McpinError("invalid_option", "--no-auth applies only with --http.");
  using gateway = new Gateway(options);
  // A client may send a call at any time from now on.
  await context.daemon?.announceCall();
  await serveOnStdio(gateway, context);
  return 0;
}

// A plain copy would lose the case-insensitive lookup of Windows, where PATH is spelled `Path`.
function setVariable(env: Environment, name: string, value: string): Environment {
  return new Proxy({ ...env, [name]: value }, { get: (_copy, key) => (key === name ? value : env[key as string]) });
}
