import type { Environment } from "../runtime/core/environment.ts";

export function usesSystemCertificates(env: Environment): boolean {
  return env["NODE_USE_SYSTEM_CA"] === "1" || /(?:^|\s)--use-system-ca(?:\s|$)/.test(env["NODE_OPTIONS"] ?? "");
}

/** Whether the default TLS context is unsuitable for `env`: either it or this process trusts additional authorities. */
export function requiresTlsContext(env: Environment): boolean {
  return [env, process.env].some((variables) => variables["NODE_EXTRA_CA_CERTS"] || usesSystemCertificates(variables));
}
