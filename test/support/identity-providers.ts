// Behaviours for `startRemoteServer` that make oidc-provider depart from the specification as each provider does.

const isMetadataRequest = ({ path }) => path.includes("/.well-known/");

function sendError(context, error, description, status = 400) {
  Object.assign(context, { status, body: { error, error_description: description } });
}

function redirectWithError(context, error, description, iss) {
  const { redirect_uri, state } = context.query;
  context.status = 303;
  context.redirect(`${redirect_uri}?${new URLSearchParams({ error, error_description: description, state, iss })}`);
}

/** Serves the OpenID document at `path` only, after `edit` has changed it. */
async function serveMetadata(context, next, path, edit) {
  if (context.path !== path) return;
  context.path = "/.well-known/openid-configuration";
  await next();
  edit(context.body);
}

function removePkceAndRegistration(metadata) {
  delete metadata.code_challenge_methods_supported;
  delete metadata.registration_endpoint;
}

export const ENTRA = {
  listedPath: "/organizations/v2.0",
  ignoresResource: true,
  issuesRefreshToken: () => true,
  async middleware(context, next, { issuer }) {
    const tenantIssuer = `${issuer}/tenant-1/v2.0`;
    if (isMetadataRequest(context)) {
      const isTenant = context.path.startsWith("/tenant-1/");
      const path = `/${isTenant ? "tenant-1" : "organizations"}/v2.0/.well-known/openid-configuration`;
      return serveMetadata(context, next, path, (metadata) => {
        removePkceAndRegistration(metadata);
        metadata.issuer = isTenant ? tenantIssuer : `${issuer}/{tenantid}/v2.0`;
      });
    }
    const resourceError = "AADSTS901002: The 'resource' request parameter is not supported.";
    if (context.query.resource) return redirectWithError(context, "invalid_request", resourceError, tenantIssuer);
    if (context.query.prompt === "consent")
      return redirectWithError(context, "access_denied", "AADSTS90094: Admin consent is required.", tenantIssuer);
    const { grant_type, resource, scope } = context.req.body ?? {};
    if (resource) return sendError(context, "invalid_request", resourceError);
    if (grant_type === "refresh_token" && !scope)
      return sendError(context, "invalid_request", "AADSTS900144: The request body must contain 'scope'.");
    await next();
    const location = URL.parse(context.response.get("location") ?? "");
    if (!location?.searchParams.has("iss")) return;
    location.searchParams.set("iss", tenantIssuer);
    context.set("location", location.href);
  },
};

export const COGNITO = {
  issuesRefreshToken: () => true,
  middleware: (context, next) =>
    isMetadataRequest(context)
      ? serveMetadata(context, next, "/.well-known/openid-configuration", removePkceAndRegistration)
      : next(),
};

export const ATLASSIAN = {
  listedPath: "/tenant-1",
  middleware: (context, next) =>
    isMetadataRequest(context)
      ? serveMetadata(context, next, "/.well-known/oauth-authorization-server/tenant-1", () => {})
      : next(),
};

export const GOOGLE = {
  issuesRefreshToken: ({ authorizationRequests }) => authorizationRequests.at(-1).access_type === "offline",
  async middleware(context, next) {
    await next();
    if (isMetadataRequest(context)) context.body.scopes_supported = ["openid"];
  },
};

export const GITHUB = {
  async middleware(context, next) {
    await next();
    if (context.path === "/token" && context.status >= 400)
      sendError(context, "bad_refresh_token", "The refresh token passed is incorrect or expired.", 200);
  },
};

/** Serves a web page at the RFC 8414 URL, sends `null` for absent members, and needs `scope` in every token request. */
export const SELF_HOSTED = {
  async middleware(context, next) {
    if (context.path === "/.well-known/oauth-authorization-server")
      return Object.assign(context, { type: "html", body: "<!doctype html><title>Log in</title>" });
    if (context.path === "/token" && !context.req.body.scope)
      return sendError(context, "invalid_request", "missing scope");
    await next();
    if (context.path === "/token") context.body = { id_token: null, refresh_token: null, ...context.body };
  },
};
