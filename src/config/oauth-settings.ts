import type { JsonObject } from "../runtime/core/json.ts";
import type { OAuthVariables } from "../runtime/sign-in.ts";
import { createFieldReader, type FieldReader } from "./formats/field-reader.ts";
import { formatVariableName } from "./secret-patterns.ts";

const TEMPLATE_KEYS = ["clientId", "clientSecret", "scope", "issuer", "clientMetadataUrl", "resource"] as const;
/** The request parameters that config must not set: the flow's security depends on them, or they have their own key. */
const RESERVED_PARAMETERS = {
  authorizationParams:
    /^(?:client_id|client_secret|redirect_uri|resource|scope|state|code_challenge(?:_method)?|response_(?:type|mode)|request(?:_uri)?)$/,
  tokenParams: /^(?:client_id|client_secret|redirect_uri|resource|grant_type|code|code_verifier|refresh_token)$/,
};

/** The `oauth` field of a server entry. Without a `clientId`, mcpin uses dynamic client registration. */
export interface OAuthSettings {
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  /** Space-delimited scopes. */
  scope?: string | undefined;
  /** The only issuer to accept, as its metadata states it. */
  issuer?: string | undefined;
  clientMetadataUrl?: string | undefined;
  callbackPort?: number | undefined;
  grant?: "client_credentials" | undefined;
  /** Accepts an authorization server whose metadata omits `code_challenge_methods_supported`. PKCE is still used. */
  assumePkce?: boolean | undefined;
  /** Replaces the RFC 8707 `resource` parameter. `false` omits it. */
  resource?: string | false | undefined;
  /** Additional query parameters of the authorization request. An empty value removes a default one. */
  authorizationParams?: Record<string, string> | undefined;
  /** Additional parameters of every token request. An empty value removes a default one. */
  tokenParams?: Record<string, string> | undefined;
}

/** Validates an `oauth` object. The uppercase keys and `scopes` are Cursor's. */
export function readOAuthSettings(raw: JsonObject, label: string): OAuthSettings {
  const fields = createFieldReader(raw, `${label}, under "oauth"`);
  const grant = fields.readString("grant");
  const callbackPort = fields.readPositiveNumber(65_535, "callbackPort");
  if (!Number.isInteger(callbackPort ?? 0)) fields.throwError(`"callbackPort" must be an integer, got ${callbackPort}`);
  const resource = fields.readString("resource");
  if (resource === "" || resource === "true")
    fields.throwError(`"resource" must be a resource indicator or false, got "${resource}"`);
  return {
    clientId: fields.readString("clientId", "CLIENT_ID"),
    clientSecret: fields.readString("clientSecret", "CLIENT_SECRET"),
    scope: fields.readSpaceDelimited("scope", "scopes"),
    issuer: fields.readString("issuer"),
    clientMetadataUrl: fields.readString("clientMetadataUrl"),
    callbackPort,
    assumePkce: fields.readBoolean("assumePkce"),
    resource: resource === "false" ? false : resource,
    authorizationParams: readParameters(fields, "authorizationParams"),
    tokenParams: readParameters(fields, "tokenParams"),
    grant:
      grant === undefined || grant === "client_credentials"
        ? grant
        : fields.throwError(`"grant" must be "client_credentials", or absent for a browser login, got "${grant}"`),
  };
}

function readParameters(
  fields: FieldReader,
  key: keyof typeof RESERVED_PARAMETERS,
): Record<string, string> | undefined {
  const parameters = fields.readStringMap(key);
  const reserved = Object.keys(parameters ?? {}).find((name) => RESERVED_PARAMETERS[key].test(name));
  if (reserved)
    fields.throwError(`"${key}.${reserved}" is reserved, because mcpin sets or restricts that parameter; remove it`);
  return parameters;
}

/** Copies `settings`, applying `replace` to each string that may contain variables. */
export function mapOAuthTemplates(
  settings: OAuthSettings,
  replace: (template: string, key: string) => string,
): OAuthSettings {
  const mapped = { ...settings };
  for (const key of TEMPLATE_KEYS) if (settings[key]) mapped[key] = replace(settings[key], key);
  for (const key of ["authorizationParams", "tokenParams"] as const) {
    if (!settings[key]) continue;
    mapped[key] = Object.fromEntries(
      Object.entries(settings[key]).map(([name, value]) => [name, replace(value, `${key}.${name}`)]),
    );
  }
  return mapped;
}

/** The environment variables from which a generated client and `mcpin login` read a server's credentials. */
export function getOAuthVariables(serverName: string): OAuthVariables {
  const formatName = (key: string): string => formatVariableName(serverName, `oauth ${key}`);
  return {
    token: formatName("token"),
    clientId: formatName("client id"),
    clientSecret: formatName("client secret"),
    issuer: formatName("issuer"),
    scope: formatName("scope"),
  };
}

/** Whether an entry sets `Authorization`, in `headers` or as URL userinfo. An OAuth token never replaces it. */
export function hasStaticAuthorization({ url, headers }: { url: string; headers: Record<string, string> }): boolean {
  return removeUrlCredentials(url) !== url || Object.keys(headers).some(isAuthorizationHeader);
}

export function isAuthorizationHeader(name: string): boolean {
  return name.toLowerCase() === "authorization";
}

/** Removes `user:password@` from a URL template. */
export function removeUrlCredentials(url: string): string {
  return url.replace(/^([^/]*\/\/)[^/?#]*@/, "$1");
}
