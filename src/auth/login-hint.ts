import { isUrl } from "../config/declaration.ts";
import { redact } from "../runtime/core/secrets.ts";
import { quoteShellArgument } from "../text/visible-text.ts";
import { type Account, formatLoginCommand } from "./account.ts";
import { canAdoptGrant, isAmbiguous, isNamed, readCredentialFile } from "./credential.ts";

/** The next step after a 401 or 403. `isDeclared` is false while `add` has not yet written the server's entry. */
export function formatLoginHint(account: Account, isDeclared = true): string {
  const command = selectLoginCommand(account, isDeclared);
  if (isAmbiguous(account))
    return `Several accounts are logged in to this URL. Use a configured server name to select one, or run: ${command}`;
  return `${Object.keys(account.entry.headers).length > 0 ? "Check its headers, or run" : "Run"}: ${command}`;
}

function selectLoginCommand(account: Account, isDeclared: boolean): string {
  const { name, entry, secrets, file } = account;
  // A bare URL carries no `oauth` settings, so it cannot replace the name of an entry that has them.
  if ((isNamed(account) && isDeclared) || entry.oauth || isUrl(name)) return formatLoginCommand(name);
  const command = formatLoginCommand(redact(entry.url, secrets));
  const needsName = isNamed(account) && !canAdoptGrant(readCredentialFile(file, account).credential);
  return needsName ? `${command} --name ${quoteShellArgument(name)}` : command;
}
