import { createAccount } from "../../auth/account.ts";
import { loginUser } from "../../auth/login.ts";
import { formatLoginHint } from "../../auth/login-hint.ts";
import { hasStaticAuthorization } from "../../config/oauth-settings.ts";
import type { ResolvedServer } from "../../config/resolve-server.ts";
import { copyError, type McpinError } from "../../runtime/errors.ts";
import { type Context, canPrompt, printNotice } from "../context.ts";
import { createBrowserOpener } from "./browser-opener.ts";

/** Logs in after a server rejected `add`. Without a terminal, it rethrows `authError` with a usable `login` command. */
export async function loginForAdd(
  server: ResolvedServer,
  isDeclared: boolean,
  authError: McpinError,
  context: Context,
): Promise<void> {
  const account = createAccount(server);
  const { name, settings } = account;
  if (hasStaticAuthorization(account.entry) || settings.grant) throw authError;
  if (!canPrompt(context)) {
    const hint = formatLoginHint(account, isDeclared);
    throw copyError(authError, `${authError.summary ?? authError.message} ${hint}`, { hint });
  }
  const { issuer } = await loginUser(account, createBrowserOpener(name, context, true), context.signal);
  printNotice(context, `Logged in to "${name}" through ${issuer}.`);
}
