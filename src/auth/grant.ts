import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";

const MAX_REFRESH_MARGIN_MS = 30_000;
// An authorization server rounds the time of issue down to a whole second.
const ROUNDING_MS = 1000;

/** The parameters of a `WWW-Authenticate` challenge. */
export interface Challenge {
  resourceMetadataUrl?: string | undefined;
  scope?: string | undefined;
}

export interface Tokens {
  accessToken: string;
  refreshToken?: string | undefined;
  expiresAt?: number | undefined;
  /** Shortly before `expiresAt`, so that a token does not expire in transit. */
  renewAt?: number | undefined;
}

/** The result of one login. Its client secret and refresh token are sent only to `issuer`. */
export interface Grant {
  /** Unique to a login and stable across refreshes, so that a connection can detect a change of user. */
  id: string;
  issuer: string;
  /** The RFC 8707 resource indicator of the tokens. */
  resource?: string | undefined;
  metadata?: AuthorizationServerMetadata | undefined;
  client: OAuthClientInformationMixed;
  /** The grant type is `client_credentials`: a new token is obtained with the client secret. */
  isMachine?: boolean | undefined;
  scope?: string | undefined;
  /** The `oauth.tokenParams` of the login, for a refresh through a bare URL, which has no settings. */
  tokenParams?: Record<string, string> | undefined;
  /** Absent once the authorization server has rejected a refresh. */
  tokens?: Tokens | undefined;
}

export function toTokens({ access_token, refresh_token, expires_in }: OAuthTokens): Tokens {
  const tokens = { accessToken: access_token, refreshToken: refresh_token };
  if (!expires_in) return tokens;
  const lifetimeMs = expires_in * 1000;
  const expiresAt = Date.now() + lifetimeMs;
  return { ...tokens, expiresAt, renewAt: expiresAt - Math.min(MAX_REFRESH_MARGIN_MS, lifetimeMs / 10 + ROUNDING_MS) };
}
