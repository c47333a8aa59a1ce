/** One finding. Its `tool`, `subject` and `detail` may be a server's text, and the rest is ours. */
export interface Entry {
  /** Entries are grouped under their tool's name, or under a heading of ours. */
  tool?: string | undefined;
  group?: string | undefined;
  label: string;
  subject: string;
  detail?: string | undefined;
}

/** The report on one server. */
export interface Section {
  server: string;
  summary: string;
  entries: Entry[];
  advice: { text: string; command?: string }[];
}

const LABEL_WIDTH = "privilege".length;
const MAX_INLINE_DETAIL = 60;

/** A server's text never starts a line, and in Markdown never leaves a code span, so it cannot imitate the report. */
export function renderSection({ server, summary, entries, advice }: Section, format: "text" | "markdown"): string {
  const isText = format === "text";
  const quote = isText ? escapeLineBreaks : renderCodeSpan;
  const lines = [isText ? `${quote(server)}: ${summary}` : `### ${quote(server)}: ${summary}`];
  for (const [index, { tool, group, label, subject, detail }] of entries.entries()) {
    const previous = entries[index - 1];
    const heading = tool === undefined ? group : quote(tool);
    if (!previous || previous.tool !== tool || previous.group !== group)
      lines.push(isText ? `  ${heading}` : `\n#### ${heading}\n`);
    const start = isText ? `    ${label.padEnd(LABEL_WIDTH)}  ` : `- **${label}** `;
    const separator = detail && detail.length > MAX_INLINE_DETAIL && isText ? `\n${" ".repeat(start.length + 2)}` : " ";
    lines.push(`${start}${quote(subject)}${detail ? `:${separator}${quote(detail)}` : ""}`);
  }
  for (const { text, command } of advice) {
    const sentence = isText ? text : text.replace(/[<>]/g, "\\$&");
    lines.push(`${isText ? "" : "\n"}${sentence}${command ? ` ${quote(command)}` : ""}`);
  }
  return lines.join("\n");
}

// `print` escapes every other control character.
function escapeLineBreaks(text: string): string {
  return text.replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

function renderCodeSpan(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || text === "" || text !== text.trim() ? " " : "";
  return `${fence}${padding}${escapeLineBreaks(text)}${padding}${fence}`;
}
