import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeError, McpinError } from "../runtime/errors.ts";
import { acquireFileLock } from "../runtime/stdio/file-lock.ts";
import type { Account } from "./account.ts";
import { type Credential, isNamed, resolveCredential } from "./credential.ts";
import type { Grant } from "./grant.ts";

/** Replaces the credential that applies to `account` with the result of `update`, under an inter-process lock. */
export async function updateCredential(
  account: Account,
  update: (current: Credential) => Credential | Promise<Credential>,
): Promise<Credential> {
  for (;;) {
    const lockedFile = resolveCredential(account).file;
    using _lock = await lockCredentialFile(lockedFile);
    const { file, credential } = resolveCredential(account);
    // Another process logged in, or moved the grant, while this one waited for the lock.
    if (file !== lockedFile) continue;
    if (isNamed(account) && file === account.unnamedFile) {
      await moveUnnamedGrant(account);
      continue;
    }
    const updated = await update(credential);
    if (updated !== credential) await runWriteOperation(file, () => writeCredentialFile(file, updated));
    return updated;
  }
}

/** Stores a new login in the account's own file, so that it never replaces another account's grant. */
export async function storeGrant({ file }: Account, grant: Grant): Promise<Grant> {
  using _lock = await lockCredentialFile(file);
  await runWriteOperation(file, () => writeCredentialFile(file, { grant }));
  return grant;
}

// The caller holds the lock of `unnamedFile`, so no refresh is in progress and only one name can get the grant.
async function moveUnnamedGrant(account: Account): Promise<void> {
  const { file, unnamedFile } = account;
  using _lock = await lockCredentialFile(file);
  if (resolveCredential(account).file === unnamedFile)
    await runWriteOperation(file, () => renameSync(unnamedFile, file));
}

function lockCredentialFile(file: string): Promise<Disposable> {
  return runWriteOperation(file, async () => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    chmodSync(dirname(file), 0o700);
    return { [Symbol.dispose]: await acquireFileLock(file) };
  });
}

// Readers take no lock, so the file is replaced atomically.
function writeCredentialFile(file: string, credential: Credential): void {
  const temporaryFile = `${file}.tmp`;
  rmSync(temporaryFile, { force: true });
  if (Object.values(credential).some(Boolean)) {
    writeFileSync(temporaryFile, JSON.stringify(credential), { mode: 0o600, flush: true });
    renameSync(temporaryFile, file);
  } else rmSync(file, { force: true });
}

async function runWriteOperation<Result>(file: string, operation: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await operation();
  } catch (error) {
    throw new McpinError(
      "write_failed",
      `Could not store credentials in ${dirname(file)}: ${describeError(error)}. Set MCPIN_HOME to a writable directory.`,
      { path: file },
    );
  }
}
