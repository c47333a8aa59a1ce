import { computeScopeUnion } from "@modelcontextprotocol/client";
import { createConnection } from "../runtime/connection.ts";
import { raceWithAbort } from "../runtime/core/abort.ts";
import { httpEndpoint } from "../runtime/http.ts";
import type { Account } from "./account.ts";
import { listCredentials, readCredential, readCredentialFile } from "./credential.ts";
import type { Challenge } from "./grant.ts";

// In WWW-Authenticate, a scheme follows the start or a comma, and a parameter's value is quoted or bare.
const SCHEME_OR_PARAMETER = /(,\s*)?([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** Stores the challenge of a 401 or 403 `response`, so that the next login requests its scope without `--scope`. */
export async function recordChallenge(account: Account, response: Response): Promise<void> {
  const received = parseChallenge(response);
  const stored = readCredential(account).challenge;
  if (JSON.stringify(mergeChallenges(stored, received)) === JSON.stringify(mergeChallenges(stored, {}))) return;
  const { updateCredential } = await import("./update-credential.ts");
  const pendingWrite = updateCredential(account, (current) => ({
    ...current,
    challenge: mergeChallenges(current.challenge, received),
  }));
  // A failed write must not mask the 401 or 403.
  await pendingWrite.catch(() => {});
}

/** Connects without a token, and merges the server's challenge with the stored one. `undefined` if there is neither. */
export async function findChallenge(account: Account, signal: AbortSignal): Promise<Challenge | undefined> {
  const { name, entry, secrets } = account;
  const stored = readStoredChallenge(account);
  let received: Challenge | undefined;
  const endpoint = httpEndpoint({
    url: entry.url,
    headers: entry.headers,
    transport: entry.type,
    async fetch(url, init) {
      const response = await account.fetch(url, init);
      if (response.status === 401 || response.status === 403)
        received = mergeChallenges(received, parseChallenge(response));
      return response;
    },
  });
  const startupTimeoutMs = entry.startupTimeoutSeconds && entry.startupTimeoutSeconds * 1000;
  const connection = createConnection(name, () => endpoint, { secrets, startupTimeoutMs });
  try {
    await raceWithAbort(connection.getClient(), signal);
  } catch (error) {
    if (!received) throw error;
  } finally {
    await connection.close();
  }
  // Scopes accumulate, but a stored `resourceMetadataUrl` that the server no longer sends is stale.
  return received ? mergeChallenges({ scope: stored?.scope }, received) : stored;
}

// The request that was rejected may have used another name than the first login does, such as the bare URL.
function readStoredChallenge(account: Account): Challenge | undefined {
  const { grant, challenge } = readCredentialFile(account.file, account).credential;
  if (grant || challenge) return challenge;
  return listCredentials(account).find(({ credential }) => credential.challenge)?.credential.challenge;
}

// The SDK's parser requires Bearer to be the first scheme, and matches "scope=" inside other parameters.
function parseChallenge({ headers }: Response): Challenge {
  const parameters = new Map<string, string>();
  const header = `,${headers.get("www-authenticate") ?? ""}`;
  let scheme = "";
  for (const [, comma, name = "", quoted, unquoted] of header.matchAll(SCHEME_OR_PARAMETER)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? unquoted;
    if (comma && value === undefined) scheme = name;
    else if (value && /^(?:bearer|dpop)$/i.test(scheme)) parameters.set(name.toLowerCase(), value);
  }
  return {
    resourceMetadataUrl: URL.parse(parameters.get("resource_metadata") ?? "")?.href,
    scope: parameters.get("scope"),
  };
}

function mergeChallenges(base: Challenge | undefined, update: Challenge): Challenge {
  return {
    resourceMetadataUrl: update.resourceMetadataUrl ?? base?.resourceMetadataUrl,
    scope: computeScopeUnion(base?.scope, update.scope),
  };
}
