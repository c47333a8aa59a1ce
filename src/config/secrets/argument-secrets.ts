import { SHELL_TOKEN } from "../identity/shell-command.ts";
import { hasKnownTokenFormat, isSecretName, isSecretValue } from "../secret-patterns.ts";
import { findAssignmentSecrets } from "./assignment-secrets.ts";
import { createSpans, DELIMITER, type Span, shiftSpans } from "./span.ts";
import { findUrlSecrets } from "./url-secrets.ts";

const MAX_NESTING = 3;
const OPTION = /^(?:--[a-z][a-z\d-]*(?:=|$)|-[a-zA-Z]$)/;
const JSON_TEXT = /^(?:[\w.-]+=)?\s*[{[]\s*["{]/;
const JSON_VALUE = /"((?:[^"\\]|\\.)*)"(\s*:)?|(?<=:\s?)\d+/gs;
const ESCAPED_JSON_MEMBER = /(?<=\\")([\w-]+)\\"\s*:\s*\\"(.{1,2048}?)(?=\\"\s*[,}])/gs;
// Without a space, `auth:latest` is an image or a script, unless the name is that of a header.
const HEADER = /(?<![^\s"'=])(?:([\w-]+): +|(authorization|cookie|(?:x|api)-[\w-]+):)(?! )/gi;
const BARE_TOKEN = /(?<![^\s"'])[\w.-]+(?![^\s"'])/g;

/** Finds the secrets in one argument. `previousArg` may be the option of which it is the value. */
export function findArgumentSecrets(text: string, previousArg: string, depth = 0): Span[] {
  const option = /^--?[\w.-]+$/.test(previousArg) && !OPTION.test(text) ? previousArg : "";
  if (text !== "" && isSecretValue(option, text) && !text.includes(DELIMITER))
    return [{ start: 0, end: text.length, key: isSecretName(option) ? option : "token" }];
  if (!/[=:@\s"']/.test(text)) return [];
  const [userPrefix] = /^(?:-u|--user)=[^:]*:(?!\d+$)/.exec(option ? `${option}=${text}` : text) ?? [];
  const userLength = userPrefix && userPrefix.length - (option ? option.length + 1 : 0);
  const nestedSpans = depth < MAX_NESTING && text.includes('":') ? findJsonSecrets(text, depth + 1) : [];
  if (JSON_TEXT.test(text) && nestedSpans.length > 0) return nestedSpans;
  return [
    ...(userLength ? createSpans(text, userLength, text.length, "password") : []),
    ...findUrlSecrets(text),
    ...findAssignmentSecrets(text),
    ...findHeaderSecret(text),
    ...findBareTokens(text),
    ...nestedSpans,
    ...(depth < MAX_NESTING && /\s/.test(text) ? findCommandLineSecrets(text, depth + 1) : []),
  ];
}

/** Finds the secrets in each argument of a shell's command line. */
export function findCommandLineSecrets(commandLine: string, depth = 0): Span[] {
  let previousArg = "";
  return Array.from(commandLine.matchAll(SHELL_TOKEN)).flatMap(({ 0: token, index }) => {
    const [, prefix = "", key, , quoted] = /^((?:([\w.-]+)=)?(["']))(.*)\3$/s.exec(token) ?? [];
    const option = key === undefined ? previousArg : `--${key.replace(/^-+/, "")}`;
    previousArg = token;
    return shiftSpans(findArgumentSecrets(quoted ?? token, option, depth), index + prefix.length);
  });
}

function findJsonSecrets(text: string, depth: number): Span[] {
  let previousArg = "";
  const spans = Array.from(text.matchAll(JSON_VALUE)).flatMap(({ 0: match, 1: string, 2: colon, index }) => {
    const option = previousArg;
    previousArg = colon ? `--${string}` : (string ?? "");
    return colon ? [] : shiftSpans(findArgumentSecrets(string ?? match, option, depth), index + (string ? 1 : 0));
  });
  for (const { 0: match, 1: key = "", 2: value = "", index } of text.matchAll(ESCAPED_JSON_MEMBER)) {
    const end = index + match.length;
    if (isSecretValue(key, value) && !value.includes(DELIMITER)) spans.push({ start: end - value.length, end, key });
  }
  return spans;
}

// A header's value extends to the end of the argument.
function findHeaderSecret(text: string): Span[] {
  for (const { 0: match, 1: spacedKey, 2: unspacedKey, index } of text.matchAll(HEADER)) {
    const key = (spacedKey ?? unspacedKey) as string;
    const start = index + match.length;
    const value = text.slice(start);
    // The value of such a header is never a file's path.
    const isCredentialHeader = /^(?:authorization|x-|api-)/i.test(key) && isSecretName(key);
    if (value !== "" && isSecretValue(key, value.length > 4096 || isCredentialHeader ? "" : value))
      return value.includes(DELIMITER) ? [] : [{ start, end: text.length, key }];
  }
  return [];
}

function findBareTokens(text: string): Span[] {
  return Array.from(text.matchAll(BARE_TOKEN))
    .filter(([token]) => hasKnownTokenFormat(token))
    .map(({ 0: token, index }) => ({ start: index, end: index + token.length, key: "token" }));
}
