import * as fc from "fast-check";

export const SECRET = "ghp_0123456789abcdefABCDEF";

const FORMATS = [
  { file: ".mcp.json", key: "mcpServers", variable: "${TOKEN}", remote: (url) => ({ type: "http", url }) },
  { file: ".cursor/mcp.json", key: "mcpServers", variable: "${env:TOKEN}", remote: (url) => ({ url }) },
  { file: ".vscode/mcp.json", key: "servers", variable: "${input:token}", remote: (url) => ({ type: "sse", url }) },
  { file: ".gemini/settings.json", key: "mcpServers", variable: "$TOKEN", remote: (httpUrl) => ({ httpUrl }) },
  { file: "opencode.jsonc", key: "mcp", variable: "{env:TOKEN}", remote: (url) => ({ type: "remote", url }) },
  { file: ".codex/config.toml", key: "mcp_servers", variable: "${LITERAL}", remote: (url) => ({ url }) },
];

const text = fc.constantFrom("plain", 'a "b" \\ c', "# // /* , } ]", "é😀", "x = [1]", "line\nbreak");
const server = fc.record({
  isRemote: fc.boolean(),
  args: fc.array(fc.oneof(text, fc.constantFrom(`--token=${SECRET}`, "VARIABLE")), { minLength: 1, maxLength: 3 }),
  values: fc.array(fc.oneof(text, fc.constantFrom(SECRET, "Bearer VARIABLE")), { maxLength: 2 }),
  hasSetting: fc.boolean(),
});

/** A client's project file with one to four servers, in a random layout. */
export const configFile = fc
  .record({
    format: fc.constantFrom(...FORMATS, FORMATS.at(-1), FORMATS.at(-1)),
    names: fc.shuffledSubarray(["fs", "a.b", "My Server", "7"], { minLength: 1 }),
    servers: fc.array(server, { minLength: 4, maxLength: 4 }),
    choices: fc.array(fc.nat(11), { minLength: 40, maxLength: 40 }),
    lineEnding: fc.constantFrom("\n", "\r\n"),
    prefix: fc.constantFrom("", "\uFEFF"),
    suffix: fc.constantFrom("", "\n"),
  })
  .map(({ format, names, servers, choices, lineEnding, prefix, suffix }) => {
    let choiceCount = 0;
    const layout = {
      choose: (...options) => options[choices[choiceCount++ % choices.length] % options.length],
      createComment: () => `comment-${choiceCount++}`,
    };
    const entries = Object.fromEntries(names.map((name, index) => [name, createEntry(servers[index], format)]));
    const body = format.file.endsWith(".toml")
      ? formatToml(entries, layout)
      : formatJsonc({ theme: "dark", [format.key]: entries, last: [1] }, "", layout);
    return { file: format.file, text: prefix + (body + suffix).replaceAll("\n", lineEnding) };
  });

function createEntry({ isRemote, args: argTemplates, values, hasSetting }, { key, variable, remote }) {
  const fill = (value) => value.replace("VARIABLE", () => variable);
  const args = argTemplates.map(fill);
  const createMap = (field) =>
    values.length > 0 && { [field]: Object.fromEntries(values.map((value, index) => [`KEY_${index}`, fill(value)])) };
  const connection = isRemote
    ? { ...remote("https://mcp.example.com/mcp"), ...createMap(key === "mcp_servers" ? "http_headers" : "headers") }
    : key === "mcp"
      ? { type: "local", command: ["server", ...args], ...createMap("environment") }
      : { command: "server", args, ...createMap("env") };
  const forwarded = isRemote ? { bearer_token_env_var: "TOKEN" } : { env_vars: ["TOKEN"] };
  return { ...connection, ...(hasSetting && { autoApprove: ["read"], ...(key === "mcp_servers" && forwarded) }) };
}

function formatJsonc(value, indentation, layout) {
  if (typeof value !== "object") return JSON.stringify(value);
  const { choose, createComment } = layout;
  const isMultiline = choose(true, true, false);
  const inner = indentation + choose("  ", "\t");
  const members = Object.entries(value).map(([key, item], index, all) => {
    const before = isMultiline ? `${choose("", "", `\n${inner}// ${createComment()}`)}\n${inner}` : choose("", " ");
    const label = Array.isArray(value)
      ? ""
      : `${JSON.stringify(key)}${choose(": ", ":", ` /* ${createComment()}, */ : `)}`;
    const comma = index < all.length - 1 ? "," : choose("", ",");
    const after = isMultiline ? choose("", "", ` // ${createComment()} "`) : choose("", ` /* ${createComment()} */`);
    return before + label + formatJsonc(item, inner, layout) + comma + after;
  });
  const body = members.join("") + (isMultiline ? `\n${indentation}` : "");
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function formatToml(entries, { choose, createComment }) {
  const formatKey = (...keys) =>
    keys.map((key) => (/^\w+$/.test(key) ? key : choose(`"${key}"`, `'${key}'`))).join(".");
  const addComment = (line) => line + choose("", "", ` # ${createComment()} "`, `\n# ${createComment()}`);
  const formatValue = (value, isInline = false) => {
    if (typeof value === "string")
      return value.includes("\n")
        ? JSON.stringify(value)
        : choose(JSON.stringify(value), `'${value}'`, `'''${value}'''`);
    if (!Array.isArray(value))
      return `{ ${Object.entries(value).map(([key, item]) => `${formatKey(key)} = ${formatValue(item, true)}`)} }`;
    return isInline || choose(true, false)
      ? `[${value.map((item) => formatValue(item))}]`
      : `[\n${value.map((item) => `${addComment(`  ${formatValue(item)},`)}\n`).join("")}]`;
  };
  const formatPairs = (table, ...prefix) =>
    Object.entries(table).map(([key, value]) => addComment(`${formatKey(...prefix, key)} = ${formatValue(value)}`));
  const [shortForms, tables, laterTables] = [[], [], []];
  for (const [name, entry] of Object.entries(entries)) {
    const form = choose("inline", "dotted", "table", "subtable", "subtable", "later");
    const mapKey = ["env", "http_headers"].find((key) => key in entry && /subtable|later/.test(form));
    const { [mapKey]: map, ...fields } = entry;
    if (form === "inline") shortForms.push(...formatPairs({ [name]: entry }));
    else if (form === "dotted") shortForms.push(...formatPairs(entry, name));
    else tables.push("", addComment(`[${formatKey("mcp_servers", name)}]`), ...formatPairs(fields));
    if (map)
      (form === "later" ? laterTables : tables).push(
        `[${formatKey("mcp_servers", name, mapKey)}]`,
        ...formatPairs(map),
      );
  }
  const header = shortForms.length > 0 ? ["[mcp_servers]"] : [];
  const other = choose([], ["", "[profile]", 'text = """', "[mcp_servers.fake]", '"""']);
  return ['theme = "dark"', ...header, ...shortForms, ...tables, ...other, ...laterTables].join("\n");
}
