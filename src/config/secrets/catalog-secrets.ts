import { addSecret, type Secrets } from "../../runtime/core/secrets.ts";
import { extractSecrets } from "../extract-secrets.ts";
import type { ResolvedServer } from "../resolve-server.ts";
import { isSecretValue } from "../secret-patterns.ts";

// These are public, and descriptions use them as ordinary words.
const DEFAULT_PASSWORD = /^(?:postgres(?:ql)?|password|secret|example|changeme|default|database|mongodb|mariadb)$/i;
const WORD_OR_NUMBER = /^(?:\p{L}\p{Ll}{0,14}|\d{1,9})$/u;
// A URL, a path, a host or an identifier with a digit. Words, numbers and versions occur in a catalog by coincidence.
const DISTINCTIVE_VALUE = /^(?=.{8})(?!v?[\d.]+$)(?!\w+\/[\w+-]+$).*[\d/\\@.]/s;

/** A value that must not be stored as part of a server's catalog. */
export interface PrivateValue {
  value: string;
  placeholder: string;
  /** A `word` is a secret that may also be ordinary text. A `setting` is the value of a variable that is no secret. */
  kind: "secret" | "word" | "setting";
}

/** The credentials of `server`, and the distinctive values of its other variables, in each encoding. */
export function listPrivateValues({ entry, secrets }: ResolvedServer): PrivateValue[] {
  if (secrets.size === 0) return [];
  const credentials: Secrets = new Map();
  for (const [name, value] of extractSecrets(entry, "").values) {
    // An `env` or `headers` value is extracted whole, and may be a connection string.
    const embedded = extractSecrets({ command: "", args: [value], env: {} }, "").values.values();
    const isSecret = isSecretValue(name.replace(/_\d+$/, ""), value);
    for (const credential of isSecret ? [value] : embedded) addSecret(credentials, credential, "***");
  }
  const credentialValues = [...credentials.keys()].filter((value) => !DEFAULT_PASSWORD.test(value));
  return [...new Map([...credentials, ...secrets])].flatMap(([value, placeholder]): PrivateValue[] => {
    const variable = /^\$\{(\w+)\}$/.exec(placeholder)?.[1];
    if (DEFAULT_PASSWORD.test(value)) return [];
    const isSecret =
      credentialValues.some((credential) => value.includes(credential)) ||
      (variable !== undefined && variable !== "PWD" && isSecretValue(variable, value));
    if (isSecret) return [{ value, placeholder, kind: WORD_OR_NUMBER.test(value) ? "word" : "secret" }];
    return variable && DISTINCTIVE_VALUE.test(value) ? [{ value, placeholder, kind: "setting" }] : [];
  });
}
