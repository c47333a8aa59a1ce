import { logoutAccount } from "../../auth/logout.ts";
import { type Context, print } from "../context.ts";
import { type AccountArguments, findAccount } from "./find-account.ts";

export async function runLogoutCommand(args: AccountArguments, context: Context): Promise<number> {
  const account = findAccount(args, context);
  const { wasSignedIn, revoked } = await logoutAccount(account, context.signal);
  const { name } = account;
  const outcome = revoked ? "were revoked" : "were deleted locally, but the authorization server did not revoke them";
  const summary = wasSignedIn ? `Logged out of "${name}". Its tokens ${outcome}.` : `Not logged in to "${name}".`;
  print(context, args.json ? JSON.stringify({ server: name, wasSignedIn, revoked }, undefined, 2) : summary);
  return 0;
}
