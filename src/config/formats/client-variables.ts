import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { isJsonObject, type JsonObject } from "../../runtime/core/json.ts";
import { McpinError } from "../../runtime/errors.ts";
import { listAncestorDirectories } from "../../runtime/stdio/project-root.ts";
import { formatVariableName } from "../secret-patterns.ts";
import { escapeTemplate, expandTilde, type TemplateLocation } from "../template.ts";
import { detectClient } from "./clients.ts";

/** The config file that contains a template. `label` names the server and the file in errors. */
export interface TemplateSource {
  path: string;
  config: JsonObject;
  root: string;
  label: string;
  /** Receives the variable that replaces each reference to a file's content, and that file's path. */
  fileVariables: Record<string, string>;
}

/** Translates the variable syntax of the client that owns the file to mcpin's. */
export function translateVariables(text: string, { field }: TemplateLocation, source: TemplateSource): string {
  const client = detectClient(source.path);
  if (client === "claude-desktop") {
    // `readEntry` has replaced the `~` of a path.
    const home = field !== "args" && field !== "env" && text.startsWith("${userHome}") ? "${userHome}" : "";
    return home + escapeTemplate(text.slice(home.length));
  }
  if (client === "gemini") return text.replace(/\$([A-Za-z_]\w*)/g, "$${$1}");
  if (client === "opencode")
    return text.replace(/(?<!\$)\{(?:env:\w+|file:([^{}]+))\}/g, (match, file?: string) =>
      file === undefined ? `$${match}` : addFileVariable(file, source),
    );
  const translated = text.replace(/\$\{([^${}]+)\}/g, (match, expression: string) =>
    client === "windsurf" && expression.startsWith("file:")
      ? addFileVariable(expression.slice("file:".length), source)
      : (translateEditorVariable(expression, source) ?? match),
  );
  return field === "args" && (client === "vscode" || client === "cursor") ? expandTilde(translated) : translated;
}

// The content is usually a secret, so it is read as a variable is: when the server starts.
function addFileVariable(file: string, { fileVariables }: TemplateSource): string {
  const baseName = formatVariableName("file", basename(file));
  let name = baseName;
  for (let count = 2; (fileVariables[name] ?? file) !== file; count++) name = `${baseName}_${count}`;
  fileVariables[name] = file;
  return `\${${name}}`;
}

function translateEditorVariable(name: string, { path, config, root, label }: TemplateSource): string | undefined {
  if (name === "CLAUDE_SKILL_DIR" || name === "workspaceRoot") return "${workspaceFolder}";
  if (name === "CLAUDE_PLUGIN_ROOT") return escapeTemplate(findPluginRoot(path) ?? root);
  if (name === "CLAUDE_PROJECT_DIR" && detectClient(path) === "claude-code" && !findPluginRoot(path))
    return "${workspaceFolder}";
  if (name === "workspaceFolderBasename") return escapeTemplate(basename(root));
  if (name === "pathSeparator" || name === "/") return sep;
  if (name.startsWith("input:")) return translateInputVariable(name.slice("input:".length), config);
  if (!/^(?:config|command|file|workspaceFolder):(?!-)/.test(name)) return undefined;
  throw new McpinError(
    "invalid_config",
    `${label}: \${${name}} can only be resolved by the editor. Replace it with \${env:NAME}.`,
    { path },
  );
}

function findPluginRoot(path: string): string | undefined {
  return listAncestorDirectories(dirname(path)).find((directory) => existsSync(join(directory, ".claude-plugin")));
}

// VS Code prompts for an input. mcpin reads it from an environment variable instead.
function translateInputVariable(id: string, { inputs }: JsonObject): string {
  const input: unknown = Array.isArray(inputs) ? inputs.find((candidate) => candidate?.id === id) : undefined;
  const fallback = isJsonObject(input) ? input["default"] : undefined;
  const suffix = typeof fallback === "string" && !/\}|\$\{/.test(fallback) ? `:-${fallback}` : "";
  return `\${MCP_INPUT_${id.toUpperCase().replace(/\W+/g, "_")}${suffix}}`;
}
