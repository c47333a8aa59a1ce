import { isPasswordName, isSecretName, isSecretValue } from "../secret-patterns.ts";
import { createSpans, DELIMITER, type Span } from "./span.ts";

const ASSIGNMENT = /(?<![\w.-])([\w.-]+) ?= ?/g;
const TOKEN_VALUE = /[\w+%.-]+={0,2}(?![^\s&;#"'])/y;
// ADO.NET and ODBC double a closing quote or brace; libpq and shells use a backslash.
const QUOTED_VALUES = [
  /"(?:[^"]|""){0,1024}"|'(?:[^']|''){0,1024}'|\{(?:[^}]|\}\}){0,1024}\}/y,
  /"(?:[^"\\]|\\.){0,1024}"|'(?:[^'\\]|\\.){0,1024}'/sy,
];
// A password may contain a separator, so only a well-known key ends it.
const CONNECTION_KEYS = [
  "server|host|hostaddr|port|address|data source|driver|provider|dsn|endpoint|endpointsuffix|accountname",
  "database|databasename|dbname|initial catalog|schema|currentschema|warehouse|role|charset|options",
  "user|user id|userid|uid|username|password|pwd|authentication|authsource|integrated security|persist security info",
  "encrypt|trustservercertificate|ssl|usessl|tls|sslmode|ssl mode|sslrootcert|sslcert|sslkey|replicaset|retrywrites",
  "timeout|connect_timeout|connect(?:ion)? timeout|pooling|application[_ ]name|multipleactiveresultsets",
].join("|");
const CONNECTION_VALUE_END = new RegExp(`${DELIMITER}|(?:[;,] ?|[& ])(?:${CONNECTION_KEYS}) ?=|;?$`, "gi");
const SPACED_VALUE_END = new RegExp(`${DELIMITER}| (?:${CONNECTION_KEYS}) ?=|$`, "gi");
const QUERY_VALUE_END = new RegExp(`${DELIMITER}|&[a-z_][\\w.[\\]-]*=|$`, "gi");
const OPTION_VALUE_END = new RegExp(`${DELIMITER}|$`, "g");

/** Finds the secret values of `key=value` pairs in one argument: an option, a connection string or a URL's query. */
export function findAssignmentSecrets(text: string): Span[] {
  const spans: Span[] = [];
  let scannedEnd = 0;
  for (const { 0: match, 1: key = "", index } of text.matchAll(ASSIGNMENT)) {
    // An option after a space belongs to a command line, whose arguments are scanned separately.
    if (index < scannedEnd || (key.startsWith("-") && text[index - 1] === " ")) continue;
    const start = index + (text[index + key.length] === " " ? match.length : key.length + 1);
    if (!isSecretName(key)) {
      const token = matchAt(TOKEN_VALUE, text, start)?.[0];
      if (token && isSecretValue(key, token)) spans.push({ start, end: start + token.length, key });
    } else if (
      isSecretValue(key, text.slice(start, start + 256).split(/[\s&;]/, 1)[0] as string) ||
      isPasswordName(key)
    ) {
      scannedEnd = findValueEnd(text, start, selectTerminator(key, text.slice(Math.max(0, index - 2), index)));
      const isSecret = !isPasswordName(key) || isSecretValue(key, text.slice(start, scannedEnd));
      if (isSecret) spans.push(...createSpans(text, start, scannedEnd, key));
    }
  }
  return spans;
}

function selectTerminator(key: string, precedingText: string): RegExp {
  if (key.startsWith("-") && precedingText === "") return OPTION_VALUE_END;
  if (/[^;,] $/.test(precedingText)) return SPACED_VALUE_END;
  return /[?&#]$/.test(precedingText) && !isPasswordName(key) ? QUERY_VALUE_END : CONNECTION_VALUE_END;
}

// The end includes a variable's first delimiter, by which `createSpans` knows that the value is not complete.
function findValueEnd(text: string, start: number, terminator: RegExp): number {
  const quotedLength = Math.max(...QUOTED_VALUES.map((pattern) => matchAt(pattern, text, start)?.[0].length ?? 0));
  const { 0: match, index } = matchAt(terminator, text, start + quotedLength) as RegExpExecArray;
  return match === DELIMITER ? index + 1 : index;
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
