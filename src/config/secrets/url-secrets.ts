import { looksLikeToken } from "../secret-patterns.ts";
import { createSpans, DELIMITER, type Span } from "./span.ts";

const MAX_URL_LENGTH = 2048;
const WEB_SCHEME = /(?:https?|wss?):\/\/$/i;
const URL_START = /(?<=[a-z\d]):\/\//gi;
// The text between `name:` and the last `@` is a port, or a password and a host, if a path or a parameter follows.
const AUTHORITY_END = String.raw`^(?:\d{2,5}|([^/?#]*)@(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?)`;
const AT_SIGN_IN_PATH = new RegExp(String.raw`${AUTHORITY_END}/[\w./@-]*$`);
const AT_SIGN_IN_PARAMETER = new RegExp(
  String.raw`${AUTHORITY_END}(?:/[\w./-]*)?[?;](?:[\w.-]+=[^&;]*[&;])*(?:password=|pwd=|[\w.-]{2,}=[\w.+%-]*$)`,
);
// Go's `user:password@tcp(host)`, `user:password@host`, and Oracle's `user/password@host:1521/service`.
const DSN_FORMATS = [
  /^((?:[\w.-]+=)?[\w.-]+:)(.+)@(?:tcp6?|unix)\(/s,
  /^((?:[\w.-]+=)?(?!(?:npm|jsr|git\w*|bitbucket|mailto|file|jdbc|workspace):)[\w.-]+:)(?!\/\/| )(.+)@(?!sha\d+:|latest$|v?\d+(?:\.\d+){0,2}$)[\w.-]*(?::\d+)?(?:\/|$)/s,
  /^((?:[\w.-]+=)?jdbc:oracle:\w+:\w+\/)(.+)@/s,
  /^((?:[\w.-]+=)?\w+\/)(.+)@(?:\/\/[\w.-]+|(?!sha\d+:)[\w.-]+:\d+)[/:]/s,
];

/** Finds the credentials in the URLs and DSNs of one argument, except those in `key=value` parameters. */
export function findUrlSecrets(text: string): Span[] {
  const spans = text.includes("@") ? DSN_FORMATS.flatMap((format) => findDsnPassword(text, format)) : [];
  const starts = Array.from(text.matchAll(URL_START), ({ index }) => index + "://".length);
  const lastAtSign = text.lastIndexOf("@");
  let passwordEnd = 0;
  for (const [index, start] of starts.entries()) {
    const isWebUrl = WEB_SCHEME.test(text.slice(Math.max(0, start - 8), start));
    const url = text.slice(start, starts[index + 1]);
    const userinfo = start < passwordEnd ? [] : findUserinfo(text, start, lastAtSign, isWebUrl);
    passwordEnd = Math.max(passwordEnd, userinfo.at(-1)?.end ?? 0);
    spans.push(...userinfo);
    for (const span of findUnnamedTokens(url, start, isWebUrl)) spans.push(span);
  }
  return spans;
}

/** Finds tokens in the path of a web URL, and query parameters that are only a token. `url` starts at `offset`. */
export function findUnnamedTokens(url: string, offset: number, isWebUrl: boolean): Span[] {
  const pathEnd = `${url}?`.search(/[?#]/);
  return url
    .matchAll(/(?<=[/?&#])[^/?&#\s"']+/g)
    .filter(({ 0: token, index }) => (isWebUrl || index > pathEnd) && looksLikeToken(token))
    .map(({ 0: token, index }) => ({
      start: offset + index,
      end: offset + index + token.length,
      key: "token",
      isInUrlPath: index < pathEnd,
    }))
    .toArray();
}

function findDsnPassword(text: string, format: RegExp): Span[] {
  const [, prefix, password] = format.exec(text) ?? [];
  return prefix && password ? createSpans(text, prefix.length, prefix.length + password.length, "password") : [];
}

// A password is often pasted without percent-encoding, so it may contain any character, and extends to the last `@`.
function findUserinfo(text: string, start: number, lastAtSign: number, isWebUrl: boolean): Span[] {
  if (lastAtSign < start) return [];
  const [name = ""] = /^[^:/?#\s[]*/.exec(text.slice(start, start + MAX_URL_LENGTH)) ?? [];
  const passwordStart = start + name.length + 1;
  const password = text[passwordStart - 1] === ":" ? readPassword(text.slice(passwordStart, lastAtSign), isWebUrl) : "";
  const user = password ? name : name.slice(0, Math.max(0, name.lastIndexOf("@")));
  const isUserSecret = !user.includes(DELIMITER) && (looksLikeToken(user) || (isWebUrl && !password));
  return [
    ...(isUserSecret ? createSpans(text, start, start + user.length, "user") : []),
    ...createSpans(text, passwordStart, passwordStart + password.length, "password"),
  ];
}

function readPassword(text: string, isWebUrl: boolean): string {
  // Text after a variable is never extracted.
  const variableIndex = text.indexOf(DELIMITER);
  if (variableIndex !== -1) return text.slice(0, variableIndex + 1);
  if (text.length > MAX_URL_LENGTH) return text;
  const match = AT_SIGN_IN_PARAMETER.exec(text) ?? (isWebUrl ? AT_SIGN_IN_PATH.exec(text) : null);
  return match ? (match[1] ?? "") : text;
}
