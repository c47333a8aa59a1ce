import { type Account, createAccount } from "../../auth/account.ts";
import { isUrl } from "../../config/declaration.ts";
import { requireDeclaration } from "../../config/find-server.ts";
import { resolveServer } from "../../config/resolve-server.ts";
import { McpinError } from "../../runtime/errors.ts";
import type { Context, GlobalOptions } from "../context.ts";

export interface AccountArguments extends GlobalOptions {
  server: string;
  /** The account of a URL that no config file declares. */
  name?: string | undefined;
}

export function findAccount({ server, name, config }: AccountArguments, { cwd, env }: Context): Account {
  if (name !== undefined && !isUrl(server))
    throw new McpinError(
      "invalid_option",
      `--name applies to a URL only, got the server name "${server}". Remove --name.`,
    );
  const resolved = resolveServer(requireDeclaration(server, { cwd, env, config }), env);
  return createAccount(name === undefined ? resolved : { ...resolved, name, accountName: name });
}
