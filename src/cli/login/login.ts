import type { Account } from "../../auth/account.ts";
import type { Grant } from "../../auth/grant.ts";
import { authorizeClient, loginUser } from "../../auth/login.ts";
import { storeGrant } from "../../auth/update-credential.ts";
import { getOAuthVariables } from "../../config/oauth-settings.ts";
import { createVariableReader } from "../../runtime/core/environment.ts";
import { readClientCredentials } from "../../runtime/sign-in.ts";
import { type Context, print } from "../context.ts";
import { createBrowserOpener } from "./browser-opener.ts";
import { type AccountArguments, findAccount } from "./find-account.ts";

export interface LoginArguments extends AccountArguments {
  scope?: string | undefined;
  browser?: boolean | undefined;
}

/** Logs in with client credentials if the config or the environment has them, and otherwise through a browser. */
export async function runLoginCommand(args: LoginArguments, context: Context): Promise<number> {
  const configuredAccount = findAccount(args, context);
  const account = {
    ...configuredAccount,
    settings: { ...configuredAccount.settings, scope: args.scope ?? configuredAccount.settings.scope },
  };
  const { issuer, scope } = await loginAccount(account, args, context);
  print(
    context,
    args.json
      ? JSON.stringify({ server: account.name, issuer, scope }, undefined, 2)
      : `Logged in to "${account.name}" through ${issuer}${scope ? `, with scope: ${scope}` : ""}.`,
  );
  return 0;
}

async function loginAccount(
  account: Account,
  { scope, browser = true }: LoginArguments,
  context: Context,
): Promise<Grant> {
  const { name, settings, secrets } = account;
  const { env, signal } = context;
  // Each connection obtains its own token for a configured client, so the credentials are only verified.
  if (settings.grant) return authorizeClient(account, settings, signal);
  const readVariable = createVariableReader({ server: name, findVariable: (variable) => env[variable] }, secrets);
  const client = readClientCredentials(readVariable, getOAuthVariables(name));
  if (!client) return loginUser(account, createBrowserOpener(name, context, browser), signal);
  return storeGrant(
    account,
    await authorizeClient(account, { ...client, scope: scope ?? client.scope ?? settings.scope }, signal),
  );
}
