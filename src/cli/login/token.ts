import type { Account } from "../../auth/account.ts";
import { acquireGrant, getAccessToken } from "../../auth/authenticated-fetch.ts";
import { readCredential } from "../../auth/credential.ts";
import type { Tokens } from "../../auth/grant.ts";
import { formatLoginHint } from "../../auth/login-hint.ts";
import { McpinError } from "../../runtime/errors.ts";
import { type Context, print } from "../context.ts";
import { type AccountArguments, findAccount } from "./find-account.ts";

/** Prints an access token, refreshed if it is about to expire. The refresh token never leaves the store. */
export async function runTokenCommand(args: AccountArguments, context: Context): Promise<number> {
  const account = findAccount(args, context);
  const tokens = await getValidTokens(account, context.signal);
  if (!tokens) {
    const summary = `There is no valid login to "${account.name}".`;
    const hint = formatLoginHint(account);
    throw new McpinError("missing_token", `${summary} ${hint}`, { server: account.name, summary, hint });
  }
  const { accessToken, expiresAt } = tokens;
  print(
    context,
    args.json
      ? JSON.stringify({ accessToken, expiresAt: expiresAt && new Date(expiresAt) }, undefined, 2)
      : accessToken,
  );
  return 0;
}

async function getValidTokens(account: Account, signal: AbortSignal): Promise<Tokens | undefined> {
  if (account.settings.grant) {
    const { authorizeClient } = await import("../../auth/login.ts");
    return (await authorizeClient(account, account.settings, signal)).tokens;
  }
  const grant = await acquireGrant(account);
  return grant && (await getAccessToken(account, grant)) ? readCredential(account).grant?.tokens : undefined;
}
