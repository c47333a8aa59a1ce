// The JSON Schema of mcpin.json, which the build writes to dist/mcpin.schema.json. No command loads this module.
import type { JsonObject } from "../../runtime/core/json.ts";
import type { HttpEntry, StdioEntry } from "../declaration.ts";
import type { OAuthSettings } from "../oauth-settings.ts";
import { POLICY_FIELDS } from "../policy/policy.ts";
import { CONSTRAINT_APPLICATORS, CONSTRAINT_FIELDS } from "../policy/read-constraint.ts";
import { RUNTIME_MODES, type VendorSettings } from "../vendor-settings.ts";

/** A schema for each key of `Settings`, so that a key without one is a type error. */
type Fields<Settings> = Record<keyof Settings, JsonObject> & Record<string, JsonObject>;

// Ports and flags are often written without quotes.
const SCALAR = { type: ["string", "number", "boolean"] };
const STRING = { type: "string" };
const BOOLEAN = { type: "boolean" };
const STRINGS = { type: "array", items: STRING };
const SCALAR_MAP = { type: "object", additionalProperties: SCALAR };
const SECONDS = { type: "number", exclusiveMinimum: 0 };
const CONSTRAINT = { $ref: "#/definitions/constraint" };
const SUBSCHEMA_LAYOUTS = {
  single: CONSTRAINT,
  listed: { type: "array", items: CONSTRAINT, minItems: 1 },
  named: { type: "object", additionalProperties: CONSTRAINT },
};

const OAUTH_FIELDS = {
  clientId: { ...STRING, description: "A registered client. Default: dynamic client registration." },
  clientSecret: { ...STRING, description: "Write it as ${VARIABLE}." },
  scope: { anyOf: [STRING, STRINGS], description: "The scopes to request." },
  issuer: { ...STRING, description: "The only issuer to accept." },
  clientMetadataUrl: { ...STRING, description: "The URL of a client ID metadata document." },
  callbackPort: { type: "integer", minimum: 1, maximum: 65_535 },
  grant: { enum: ["client_credentials"], description: "Default: a browser login." },
  assumePkce: { ...BOOLEAN, description: "Accepts an authorization server that does not advertise PKCE." },
  resource: { anyOf: [STRING, { const: false }], description: "Replaces the resource parameter. false omits it." },
  authorizationParams: { ...SCALAR_MAP, description: "Additional parameters of the authorization request." },
  tokenParams: { ...SCALAR_MAP, description: "Additional parameters of each token request." },
} satisfies Fields<OAuthSettings>;

const VENDOR_FIELDS = {
  out: { ...STRING, description: "The output directory, relative to this file." },
  folder: { ...STRING, description: "The server's directory, relative to the output directory." },
  lockOnly: { ...BOOLEAN, description: "Pins the tools and generates no code." },
  runtime: { enum: RUNTIME_MODES, description: "Whether generated code imports mcpin or a copy. Default: copy." },
  source: { ...STRING, description: "The config file that the entry was copied from." },
  packageLock: { ...BOOLEAN, description: "Whether the server's packages are locked." },
} satisfies Fields<VendorSettings>;

const ENTRY_FIELDS = {
  command: { anyOf: [STRING, STRINGS], description: "The executable of a stdio server." },
  args: { type: "array", items: SCALAR },
  env: { ...SCALAR_MAP, description: "Environment variables, in addition to the base environment." },
  cwd: { ...STRING, description: "The working directory, relative to this file." },
  envFile: { ...STRING, description: "A file of environment variables, relative to this file." },
  url: { ...STRING, description: "The URL of a remote server." },
  headers: SCALAR_MAP,
  type: {
    ...STRING,
    examples: ["sse"],
    description: "sse selects that transport. Default: Streamable HTTP, then SSE.",
  },
  oauth: { anyOf: [createObjectSchema(OAUTH_FIELDS), { const: false }] },
  timeoutSeconds: { ...SECONDS, description: "How long a call may go without a response or progress. Default: 60." },
  startupTimeoutSeconds: { ...SECONDS, description: "How long the server may take to start. Default: 60." },
  includeTools: { ...STRINGS, description: "Glob patterns of the only tools to expose, by upstream name." },
  excludeTools: { ...STRINGS, description: "Glob patterns of tools to exclude, by upstream name." },
  omitIfEmpty: { ...STRINGS, description: "The keys of env or headers to omit when their value is empty." },
  disabled: BOOLEAN,
  enabled: BOOLEAN,
  lock: { const: false, description: "Uses this server without the lock of a similar entry." },
  shared: { ...BOOLEAN, description: "Gives all clients of mcpin serve one server process." },
  sampling: { ...BOOLEAN, description: "Lets the server send sampling requests to the client of mcpin serve." },
  vendor: { ...createObjectSchema(VENDOR_FIELDS), required: ["out", "folder"], description: "Written by mcpin add." },
  ...POLICY_FIELDS,
} satisfies Fields<StdioEntry & HttpEntry>;

/** It is stricter than the reader, which also accepts other clients' keys, so that an editor reports a typo. */
export const PROJECT_SCHEMA: JsonObject = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "mcpin.json",
  allowComments: true,
  allowTrailingCommas: true,
  ...createObjectSchema({
    $schema: STRING,
    requirePinned: { ...BOOLEAN, description: "Only pinned servers may be used from this project." },
    mcpServers: {
      type: "object",
      additionalProperties: {
        ...createObjectSchema(ENTRY_FIELDS),
        oneOf: [{ required: ["command"] }, { required: ["url"] }],
      },
    },
  }),
  definitions: {
    constraint: {
      ...createObjectSchema({
        ...CONSTRAINT_FIELDS,
        ...Object.fromEntries(
          [...CONSTRAINT_APPLICATORS].map(([keyword, layout]) => [keyword, SUBSCHEMA_LAYOUTS[layout]]),
        ),
      }),
      type: ["object", "boolean"],
    },
  },
};

function createObjectSchema(properties: Record<string, JsonObject>): JsonObject {
  return { type: "object", properties, additionalProperties: false };
}
