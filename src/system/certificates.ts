import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createSecureContext, rootCertificates, type SecureContext } from "node:tls";
import { promisify } from "node:util";
import type { Environment } from "../runtime/core/environment.ts";
import { describeError, McpinError } from "../runtime/errors.ts";
import { usesSystemCertificates } from "./certificate-settings.ts";

const PRINT_SYSTEM_CERTIFICATES = 'JSON.stringify(require("node:tls").getCACertificates("system"))';

/** Creates the TLS context that Node would use if it were started with `env`. */
export async function createTlsContext(env: Environment): Promise<SecureContext> {
  const systemCertificates = usesSystemCertificates(env) ? await readSystemCertificates(env) : [];
  const path = env["NODE_EXTRA_CA_CERTS"];
  try {
    return createSecureContext({
      ca: [...rootCertificates, ...systemCertificates, ...(path ? [readFileSync(path)] : [])],
    });
  } catch (error) {
    const message = `Expected NODE_EXTRA_CA_CERTS to be the path of a PEM certificate file: ${describeError(error)}`;
    throw new McpinError("invalid_option", message, { variable: "NODE_EXTRA_CA_CERTS", path });
  }
}

// A process reads the system store once, synchronously, and from the location in its own SSL_CERT_* variables.
async function readSystemCertificates({ SSL_CERT_FILE, SSL_CERT_DIR }: Environment): Promise<string[]> {
  try {
    const options = { env: { SSL_CERT_FILE, SSL_CERT_DIR }, maxBuffer: Infinity, windowsHide: true };
    const { stdout } = await promisify(execFile)(process.execPath, ["-p", PRINT_SYSTEM_CERTIFICATES], options);
    return JSON.parse(stdout);
  } catch (error) {
    const message = `Could not read the system certificate store for NODE_USE_SYSTEM_CA: ${describeError(error)}`;
    throw new McpinError("unreadable_file", message, { variable: "NODE_USE_SYSTEM_CA" });
  }
}
