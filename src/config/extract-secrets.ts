import type { ServerEntry, StdioEntry } from "./declaration.ts";
import { getProgramName } from "./identity/arguments.ts";
import { SHELL, SHELL_COMMAND_OPTION } from "./identity/launchers.ts";
import { formatVariableName, isSecretValue } from "./secret-patterns.ts";
import { findArgumentSecrets, findCommandLineSecrets } from "./secrets/argument-secrets.ts";
import { findAssignmentSecrets } from "./secrets/assignment-secrets.ts";
import { DELIMITER, mergeSpans, type Span } from "./secrets/span.ts";
import { findUnnamedTokens, findUrlSecrets } from "./secrets/url-secrets.ts";
import { mapTemplates, parseTemplate, type TemplateLocation } from "./template.ts";

const PLACEHOLDER = new RegExp(`${DELIMITER}(\\d+)${DELIMITER}`, "g");

export interface Extraction {
  /** The entry with a `${VARIABLE}` in place of each secret. */
  entry: ServerEntry;
  /** The value of each new variable. */
  values: Map<string, string>;
  /** Whether a token was extracted from a URL path. No directory name can be derived from such a URL. */
  hasTokenInPath: boolean;
}

/** Replaces `headers` and `env` values, and credentials in a URL or a command, with `${MCP_<SERVER>_<KEY>}`. */
export function extractSecrets(source: ServerEntry, serverName: string): Extraction {
  const values = new Map<string, string>();
  const namesByAssignment = new Map<string, string>();
  const countsByBaseName = new Map<string, number>();
  const variables: string[] = [];
  let hasTokenInPath = false;
  const createPlaceholder = (variable: string): string => `${DELIMITER}${variables.push(variable) - 1}${DELIMITER}`;

  function extractValue(key: string, value: string): string {
    if (value === "" || value.includes(DELIMITER)) return value;
    const baseName = formatVariableName(serverName, key);
    let name = namesByAssignment.get(`${baseName}=${value}`);
    while (name === undefined) {
      const count = (countsByBaseName.get(baseName) ?? 0) + 1;
      countsByBaseName.set(baseName, count);
      name = [count === 1 ? baseName : `${baseName}_${count}`].find((candidate) => !values.has(candidate));
    }
    namesByAssignment.set(`${baseName}=${value}`, name);
    values.set(name, parseTemplate(value).join(""));
    return createPlaceholder(`\${${name}}`);
  }

  function extractSpans(text: string, spans: Span[]): string {
    let extracted = "";
    let offset = 0;
    for (const { start, end, key, isInUrlPath } of mergeSpans(spans)) {
      extracted += text.slice(offset, start) + extractValue(key, text.slice(start, end));
      offset = end;
      hasTokenInPath ||= isInUrlPath === true;
    }
    return extracted + text.slice(offset);
  }

  function extractFromField(text: string, location: TemplateLocation): string {
    switch (location.field) {
      case "env":
      case "headers":
        return text.includes(DELIMITER)
          ? extractSpans(text, findArgumentSecrets(text, ""))
          : extractValue(location.key, text);
      case "oauth":
        if (location.key === "clientSecret") return extractValue("oauth client secret", text);
        // A key with a dot is a request parameter, such as `tokenParams.api_key`.
        return location.key.includes(".") && isSecretValue(location.key, text)
          ? extractValue(`oauth ${location.key}`, text)
          : text;
      case "url": {
        // The scheme may be in a variable.
        const urlSpans = text.includes("://") ? findUrlSecrets(text) : findUnnamedTokens(text, 0, true);
        return extractSpans(text, [...urlSpans, ...findAssignmentSecrets(text)]);
      }
      case "args":
        return extractSpans(text, findSecretsAtIndex(text, source as StdioEntry, location.index));
      default:
        return location.field === "command" ? extractSpans(text, findCommandLineSecrets(text)) : text;
    }
  }

  const entry = mapTemplates(source, (template, location) => {
    const text = template.replace(/\$\{[^{}]*\}/g, (reference) =>
      typeof parseTemplate(reference)[0] === "string" ? reference : createPlaceholder(reference),
    );
    return extractFromField(text, location).replace(
      PLACEHOLDER,
      (match, index: string) => variables[Number(index)] ?? match,
    );
  });
  return { entry, values, hasTokenInPath };
}

function findSecretsAtIndex(text: string, { command, args }: StdioEntry, index: number): Span[] {
  const previousArg = args[index - 1] ?? "";
  if (SHELL_COMMAND_OPTION.test(previousArg) && SHELL.test(getProgramName(command)))
    return findCommandLineSecrets(text);
  // `-p` is a password beside a user name, unless it is a port.
  const isPassword =
    previousArg === "-p" && !/^[\d.:]+$/.test(text) && args.some((arg) => /^(?:-u|--user(?:name)?)$/.test(arg));
  return findArgumentSecrets(text, isPassword ? "--password" : previousArg);
}
