import { type Catalog, getToolHint, type ToolDefinition } from "../../catalog/catalog.ts";
import { redact, type Secrets } from "../../runtime/core/secrets.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { formatCount } from "../context.ts";
import { formatToolSummary } from "./format-tool.ts";

const MAX_LISTED_TOOLS = 150;
const MAX_NAMES_LENGTH = 400;
// Consecutive hyphens would end the frontmatter in some parsers.
const SAFE_NAME = /^(?!.*--)\w[\w.-]{0,127}$/;

export interface SkillContent {
  name: string;
  /** The name in `mcp.json`, which needs no quotes in a shell. */
  server: string;
  catalog: Catalog;
  variables: readonly string[];
  secrets: Secrets;
}

/** The SKILL.md for a server. Its frontmatter has only fields that the Agent Skills rules allow. */
export function renderSkill({ name, server, catalog, variables, secrets }: SkillContent): string {
  const { tools, instructions } = catalog;
  const redactText = (text: string): string => redact(text, secrets);
  const listedTools = tools.slice(0, MAX_LISTED_TOOLS).map((tool) => ({
    ...tool,
    description: redactText(String(tool.description || tool.title || "")),
  }));
  const names = tools.map((tool) => tool.name).filter((toolName) => SAFE_NAME.test(toolName));
  const exampleNames = `${names.join(", ")}, `.slice(0, MAX_NAMES_LENGTH).replace(/(?:, )?[^ ]*$/, "");
  const description = `Calls the ${formatCount(tools.length, "tool")} of the ${server} MCP server from a shell. Use when a task needs ${server}${exampleNames && `, for instance: ${exampleNames}`}.`;

  return `${[
    `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\ncompatibility: Needs the mcpin command.\n---`,
    `# ${server}`,
    "Read a tool's signature, then call it. The server keeps running between calls and keeps its state.",
    [
      "```sh",
      `mcpin describe ${server} <tool>`,
      `mcpin call ${server} <tool> key=value`,
      `mcpin call ${server} <tool> '{"key": "value"}'`,
      "```",
    ].join("\n"),
    [
      "- If another agent may use this server, add `--session <a name of your own>` to every call, to get your own state.",
      "- Errors, and a notice when the server's state was lost, go to stderr. `--structured` prints only the JSON result that `describe` shows.",
      "- After exit code 5 the call may have run: check before you repeat it. Exit code 7 means that it needs approval: ask the user to run it.",
      "- If the server is not found, add `-c` and the path of this skill's directory.",
    ].join("\n"),
    ...(variables.length > 0
      ? [
          `The server needs ${variables.map((variable) => `\`${variable}\``).join(", ")}, in the environment or in a \`.env\` here.`,
        ]
      : []),
    "## Tools",
    listedTools.map(renderToolItem).join("\n") || "The server has no tools.",
    ...(tools.length > listedTools.length
      ? [
          `Find the other ${formatCount(tools.length - listedTools.length, "tool")} with \`mcpin search ${server} <words>\`.`,
        ]
      : []),
    ...(instructions
      ? ["## What the server says about itself", renderBlockquote(redactText(String(instructions)))]
      : []),
  ].join("\n\n")}\n`;
}

function renderToolItem(tool: ToolDefinition): string {
  const hint = getToolHint(tool);
  const summary = escapeMarkdown(formatToolSummary(tool));
  const name = SAFE_NAME.test(tool.name) ? `\`${tool.name}\`` : escapeMarkdown(toSingleLine(JSON.stringify(tool.name)));
  return `- ${name}${hint ? ` (${hint})` : ""}${summary && `: ${summary}`}`;
}

function renderBlockquote(text: string): string {
  return text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => `> ${escapeMarkdown(toSingleLine(line)).replace(/^(\d*)([-+=.)])/, "$1\\$2")}`.trimEnd())
    .join("\n");
}

// A code fence is not enough: agents execute !`command` and substitute $NAME and @file anywhere in a skill.
function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>!#|&~@]/g, "\\$&").replaceAll("$", "&#36;");
}
