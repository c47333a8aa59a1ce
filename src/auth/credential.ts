import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isJsonObject } from "../runtime/core/json.ts";
import { addSecret } from "../runtime/core/secrets.ts";
import { cacheByStat } from "../system/file-cache.ts";
import type { Account } from "./account.ts";
import type { Challenge, Grant } from "./grant.ts";

/** The content of a credential file. */
export interface Credential {
  grant?: Grant | undefined;
  /** After a logout, the authorization server to which the configured client belongs. */
  clientIssuer?: string | undefined;
  /** A named account was logged out while an unnamed grant existed. It must not adopt that grant. */
  isLoggedOut?: boolean | undefined;
  /** The last unsatisfied `WWW-Authenticate` challenge. The next login requests its scope. */
  challenge?: Challenge | undefined;
}

/** The credential that applies to an account, and the file that contains it. */
export interface StoredCredential {
  file: string;
  credential: Credential;
}

const readJsonFile = cacheByStat((path): unknown => JSON.parse(readFileSync(path, "utf8")));
const readDirectory = cacheByStat((path) => readdirSync(path).sort());

/**
 * Finds the account's own grant. Without one, a named account gets the unnamed grant, which `updateCredential` then
 * moves to that name, and an unnamed account gets a named grant only if there is exactly one.
 */
export function resolveCredential(account: Account): StoredCredential {
  const own = readCredentialFile(account.file, account);
  if (!canAdoptGrant(own.credential)) return own;
  const candidates = isNamed(account) ? [readCredentialFile(account.unnamedFile, account)] : listCredentials(account);
  const [match, ...otherMatches] = candidates.filter(({ credential }) => credential.grant);
  return match && otherMatches.length === 0 ? match : own;
}

/** Reads the current credential, whichever process wrote it. */
export function readCredential(account: Account): Credential {
  return resolveCredential(account).credential;
}

export function isNamed({ file, unnamedFile }: Account): boolean {
  return file !== unnamedFile;
}

/** Whether the account whose own file contains `credential` may use a grant from another file. */
export function canAdoptGrant({ grant, isLoggedOut }: Credential): boolean {
  return !grant && !isLoggedOut;
}

/** Whether an unnamed account has no grant because several named accounts have one. */
export function isAmbiguous(account: Account): boolean {
  if (isNamed(account) || readCredential(account).grant) return false;
  return listCredentials(account).some(({ credential }) => credential.grant);
}

/** Lists the credentials of every account with the same URL, configured issuer and client. */
export function listCredentials(account: Account): StoredCredential[] {
  const directory = dirname(account.unnamedFile);
  const prefix = basename(account.unnamedFile, "json");
  try {
    return (readDirectory(directory) ?? [])
      .filter((fileName) => fileName.startsWith(prefix) && fileName.endsWith(".json"))
      .map((fileName) => readCredentialFile(join(directory, fileName), account));
  } catch {
    // An unreadable store must not block a server that needs no login.
    return [];
  }
}

/** A missing or corrupt file is read as empty. */
export function readCredentialFile(file: string, account: Account): StoredCredential {
  try {
    const json = readJsonFile(file);
    const credential: Credential = isJsonObject(json) ? json : {};
    if (credential.grant) registerGrantSecrets(credential.grant, account);
    return { file, credential };
  } catch {
    return { file, credential: {} };
  }
}

function registerGrantSecrets({ tokens, client }: Grant, { secrets }: Account): void {
  for (const secret of [tokens?.accessToken, tokens?.refreshToken, client.client_secret])
    if (secret && !secrets.has(secret)) addSecret(secrets, secret, "***");
}
