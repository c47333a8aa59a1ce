const SECRET_NAME =
  /(?:token|secret|password|passwd|passphrase|(?:api|access|secret|private|app|license)key|secret_key_base|(?:^|[^a-z])(?:key|pass|pwd?|auth(?:orization)?|credentials?|bearer|cookie|pat|sig(?:nature)?|jwt))$/;
const NON_SECRET_NAME =
  /^--(?:no|skip|disable|enable|use|max|require)-|(?:^|[^a-z])(?:sort|primary|partition|foreign|cache|public|project|space|issue)[-_]?key$/;
// The values of these parameters are hashes or UUIDs, which resemble tokens.
const IDENTIFIER_NAME = /(?:^|[^a-z])(?:id|rev|revision|ref|commit|sha\d*|hash|digest|checksum|version|tenant)$/;
const AUTH_MODE = /^(?:true|false|yes|no|on|off|none|auto|basic|bearer|oauth2?|token)$/i;
const FILE_PATH = /^(?:\.{1,2}|~)[\\/]|^[a-z]:[\\/]|\.(?:json|ya?ml|toml|pem|key|p12|txt|[cm]?[jt]s|py)$/i;
const VENDOR_PREFIX =
  /^(?:(?:sk|pk|rk|gh[opsur]|github_pat|glpat|xox[a-z]|xapp|hf|npm|ntn|lin_api|sbp|figd|tvly|secret)[-_]|AKIA|AIza|ya29\.|SG\.)([\w.-]{12,})$/;

/** Whether `value` is a secret, judged by its format and by the `name` of its flag, variable or parameter. */
export function isSecretValue(name: string, value: string): boolean {
  if (isSecretName(name)) {
    // A password can be any text. `--auth` may name a method, and `--key` a file.
    return isPasswordName(name) ? !/^(?:true|false)$/.test(value) : !AUTH_MODE.test(value) && !FILE_PATH.test(value);
  }
  return IDENTIFIER_NAME.test(toSnakeCase(name)) ? hasKnownTokenFormat(value) : looksLikeToken(value);
}

export function isSecretName(name: string): boolean {
  const snakeCaseName = toSnakeCase(name);
  return SECRET_NAME.test(snakeCaseName) && !NON_SECRET_NAME.test(snakeCaseName);
}

export function isPasswordName(name: string): boolean {
  return /pass|pwd|(?:^|[^a-z])pw$/i.test(name);
}

function toSnakeCase(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
}

/** An identifier has short segments between separators. A token has a long segment of both letters and digits. */
export function looksLikeToken(text: string): boolean {
  if (hasKnownTokenFormat(text) || /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)) return true;
  if (!/^[\w+%-]{20,}={0,2}$/.test(text)) return false;
  return text
    .split(/[-_]/)
    .some((segment) => segment.length >= 16 && /\d\D*\d/.test(segment) && /[a-z]/i.test(segment));
}

/** Matches a JWT or a vendor-prefixed token, but not a package name with such a prefix, like `npm-check-updates`. */
export function hasKnownTokenFormat(text: string): boolean {
  const suffix = VENDOR_PREFIX.exec(text)?.[1];
  if (suffix === undefined) return /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/.test(text);
  return !FILE_PATH.test(text) && (/[A-Z]|\d\D*\d/.test(suffix) || /[^-_.]{16}/.test(suffix));
}

/** Formats `MCP_<SERVER>_<KEY>`. */
export function formatVariableName(serverName: string, key: string): string {
  return `MCP_${serverName}_${key}`
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, "_")
    .replace(/_$/, "");
}
