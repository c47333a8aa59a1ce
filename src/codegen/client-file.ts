import type { HttpEntry, ServerEntry, StdioEntry } from "../config/declaration.ts";
import {
  getOAuthVariables,
  hasStaticAuthorization,
  isAuthorizationHeader,
  removeUrlCredentials,
} from "../config/oauth-settings.ts";
import { isSecretName } from "../config/secret-patterns.ts";
import { parseTemplate, type Variable } from "../config/template.ts";
import type { PackageManager } from "../runtime/stdio/options.ts";
import { RUNTIME_VERSION } from "../runtime/version.ts";
import { renderObject, renderPropertyKey, renderQuotedString } from "./literals.ts";
import { LOCKFILE_MODULE } from "./lockfile-module.ts";
import { createModuleWriter, type GeneratedFile, type Layout } from "./module-writer.ts";
import { renderEnvCall, renderProjectFile, renderTemplateParts } from "./template-source.ts";

// The key alone decides: a user whose provider is undefined must not act with the application's credential.
const HAS_PROVIDER = '"authProvider" in options';

type RenderTemplate = (template: string) => string;

/** A server's `client.ts`. The entry must hold no secret: each variable is read when the first call connects. */
export function generateClientFile(
  name: string,
  entry: ServerEntry,
  layout: Layout,
  packageLock?: PackageManager,
): GeneratedFile {
  let readsVariables = false;
  const renderTemplate: RenderTemplate = (template) => {
    // The server starts in the project's root.
    const parts = parseTemplate(template.replaceAll("${workspaceFolder}", "."));
    readsVariables ||= parts.some((part) => typeof part !== "string");
    return renderTemplateParts(parts, renderVariable);
  };
  const isHttp = "url" in entry;
  const [factory, module] = getEndpointFactory(entry);
  const usesOAuth = isHttp && !hasStaticAuthorization(entry);
  const members = isHttp
    ? renderHttpOptions(name, entry, renderTemplate)
    : renderStdioOptions(entry, renderTemplate, layout, packageLock);
  const endpoint = `${usesOAuth ? "async " : ""}(${readsVariables || usesOAuth ? "env" : ""}) => ${factory}(${renderObject(members)})`;
  const settings = [
    ...(entry.timeoutSeconds ? [`timeoutMs: ${entry.timeoutSeconds * 1000}`] : []),
    ...(entry.startupTimeoutSeconds ? [`startupTimeoutMs: ${entry.startupTimeoutSeconds * 1000}`] : []),
  ];
  const options = settings.length > 0 ? `{ ${settings.join(", ")}, ...options }` : "options";
  const optionsType = isHttp ? "AccessOptions" : "ConnectionOptions";
  const typicalOptions = isHttp ? "`authProvider`, `fetch` or `onInput`" : "`env` or `onInput`";

  const writer = createModuleWriter(layout);
  writer.importRuntime(
    ["type Connection", ...(isHttp ? [] : [`type ${optionsType}`]), "createConnection"],
    "connection",
  );
  writer.importRuntime([...(isHttp ? [`type ${optionsType}`] : []), factory], module);
  const hasPackageLock = !isHttp && packageLock !== undefined;
  writer.importRuntime(hasPackageLock ? ["createPackageLock"] : [], "stdio-package");
  writer.importRuntime(usesOAuth ? ["signIn"] : [], "sign-in");
  // A copied runtime is updated together with this file, and the package is not.
  const checksVersion = layout.runtimePath === undefined;
  writer.importRuntime(checksVersion ? ["assertRuntimeVersion"] : [], "version");
  if (hasPackageLock) writer.importSibling(["lockfile"], LOCKFILE_MODULE);
  return writer.finishFile([
    ...(checksVersion ? [`assertRuntimeVersion(${RUNTIME_VERSION});`] : []),
    `/** A connection with its own ${typicalOptions}, such as one for each user. */
    export function createMcpConnection(options: ${optionsType} = {}): Connection {
      return createConnection(${renderQuotedString(name)}, ${endpoint}, ${options});
    }`,
    "const connection = createMcpConnection();",
    '/** The shared client. It connects on first use, and again after a failure. */\nexport const getMcpClient: Connection["getClient"] = () => connection.getClient();',
    "/** Closes the connection. A finished script exits without it. */\nexport const closeMcpClient = () => connection.close();",
  ]);
}

function getEndpointFactory(entry: ServerEntry): [name: string, module: string] {
  if ("url" in entry) return ["httpEndpoint", "http"];
  return entry.envFile ? ["stdioEndpointWithEnvFile", "stdio-env-file"] : ["stdioEndpoint", "stdio"];
}

function renderHttpOptions(name: string, entry: HttpEntry, renderTemplate: RenderTemplate): string[] {
  const { url, headers, type, omitIfEmpty } = entry;
  const anonymousUrl = removeUrlCredentials(url);
  return [
    `url: ${anonymousUrl === url ? renderTemplate(url) : `${HAS_PROVIDER} ? ${renderTemplate(anonymousUrl)} : ${renderTemplate(url)}`}`,
    ...renderMapOption("headers", headers, omitIfEmpty, renderTemplate),
    ...(type ? [`transport: ${renderQuotedString(type)}`] : []),
    ...(hasOtherCredential(anonymousUrl, headers) ? [`requiresToken: ${HAS_PROVIDER}`] : []),
    "fetch: options.fetch",
    hasStaticAuthorization(entry)
      ? "authProvider: options.authProvider"
      : renderOAuthOptions(name, entry, renderTemplate),
  ];
}

// Such a credential is still sent beside a user's token, since a gateway may require both.
function hasOtherCredential(url: string, headers: Record<string, string>): boolean {
  const fields = [["", url], ...new URLSearchParams(url.split("?")[1]), ...Object.entries(headers)];
  return fields.some(
    ([key = "", value = ""]) =>
      !isAuthorizationHeader(key) &&
      parseTemplate(value).some((part) => typeof part !== "string" && [key, part.name].some(isSecretName)),
  );
}

// Every such server gets this, since a server may start to require authorization at any time.
function renderOAuthOptions(name: string, { oauth }: HttpEntry, renderTemplate: RenderTemplate): string {
  const variables = Object.entries(getOAuthVariables(name)).map(
    ([key, variable]) => `${key}: ${renderQuotedString(variable)}`,
  );
  const client = (["clientId", "clientSecret", "issuer", "scope"] as const).flatMap((key) =>
    oauth?.[key] ? `${key}: ${renderTemplate(oauth[key])}` : [],
  );
  const tokenSettings = [
    ...(oauth?.resource === undefined ? [] : [`resource: ${oauth.resource && renderTemplate(oauth.resource)}`]),
    ...renderMapOption("tokenParams", oauth?.tokenParams ?? {}, undefined, renderTemplate),
  ];
  const getClient = oauth?.grant ? `, () => (${renderObject(client)})` : "";
  const configured =
    tokenSettings.length > 0 ? `${getClient || ", undefined"}, () => (${renderObject(tokenSettings)})` : getClient;
  return `// Credentials: options.authProvider, or else the token or the OAuth client in these variables.
    ...(await signIn(options, env, ${renderObject(variables)}${configured}))`;
}

function renderStdioOptions(
  entry: StdioEntry,
  renderTemplate: RenderTemplate,
  layout: Layout,
  packageLock: PackageManager | undefined,
): string[] {
  const { command, args, env, cwd, envFile, omitIfEmpty } = entry;
  return [
    `command: ${renderTemplate(command)}`,
    `args: [${args.map(renderTemplate).join(", ")}]`,
    ...renderMapOption("env", env, omitIfEmpty, renderTemplate),
    ...(envFile ? [`envFile: ${renderTemplate(envFile)}`] : []),
    ...(cwd ? [`cwd: ${renderTemplate(cwd)}`] : []),
    ...(packageLock ? [`packageLock: createPackageLock("${packageLock}", lockfile)`] : []),
    `projectFile: ${renderProjectFile(layout)}`,
  ];
}

function renderMapOption(
  option: string,
  values: Record<string, string>,
  omitIfEmpty: string[] | undefined,
  renderTemplate: RenderTemplate,
): string[] {
  const members = Object.entries(values).map(([key, value]) => {
    const member = `${renderPropertyKey(key)}: ${renderTemplate(value)}`;
    const conditions = [
      ...(option === "headers" && isAuthorizationHeader(key) ? [`!(${HAS_PROVIDER})`] : []),
      ...(omitIfEmpty?.includes(key) && value.includes("${") ? [`${renderTemplate(value)} !== ""`] : []),
    ];
    return conditions.length > 0 ? `...(${conditions.join(" && ")} && { ${member} })` : member;
  });
  return members.length > 0 ? [`${option}: ${renderObject(members)}`] : [];
}

function renderVariable(variable: Variable): string {
  return variable.name === "userHome" ? 'env("HOME", env("USERPROFILE", ""))' : renderEnvCall(variable);
}
