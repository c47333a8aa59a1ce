import type { Rewrite } from "../../clients/connect-entries.ts";
import type { PlannedPin } from "../../clients/plan-pins.ts";
import type { Scope } from "../../clients/scopes.ts";
import { extractSecrets } from "../../config/extract-secrets.ts";
import { quoteShellArgument, toSingleLine } from "../../text/visible-text.ts";

const COMBINE_NOTICE = [
  "A combined entry renames its tools, so the client's permission rules for the old names, denials included, no longer match.",
  "An entry with its own settings or tool filters is not combined.",
];

/** The plan of `import`. It shows the names of variables, never their values. */
export function renderPreview(pins: readonly PlannedPin[], rewrites: ReadonlyMap<Scope, Rewrite[]>): string {
  const newPins = Map.groupBy(
    pins.filter(({ isPinned }) => !isPinned),
    ({ projectFile }) => projectFile,
  );
  const isCombined = ({ name, servers }: Rewrite): boolean => name !== servers[0]?.name;
  const sections = [
    ...[...newPins].map(([file, filePins]) => [`Start, review and pin in ${file}:`, ...filePins.flatMap(renderPin)]),
    ...[...rewrites].map(([{ path, client, kind }, scopeRewrites]) => [
      `Rewrite in ${path} (${client.title}, ${kind} scope):`,
      ...scopeRewrites.flatMap(renderRewrite),
    ]),
    ...([...rewrites.values()].flat().some(isCombined) ? [COMBINE_NOTICE] : []),
  ];
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}

function renderPin({ name, entry: source, servers }: PlannedPin): string[] {
  const { entry } = extractSecrets(source, name);
  const origins = servers.map((server) => `${JSON.stringify(server.name)} of ${server.scope.client.title}`);
  return [
    `  ${name}: ${"url" in entry ? toSingleLine(entry.url) : formatArgv([entry.command, ...entry.args])}`,
    `    from ${origins.join(", ")}`,
  ];
}

function renderRewrite({ name, servers, command }: Rewrite): string[] {
  const variables = [...Object.keys(command.env), ...command.forwardedVariables];
  const replacedNames = servers.filter((server) => server.name !== name).map((server) => JSON.stringify(server.name));
  return [
    `  ${JSON.stringify(name)}: ${formatArgv(command.argv)}`,
    ...(replacedNames.length > 0 ? [`    replaces ${replacedNames.join(", ")}`] : []),
    ...(variables.length > 0 ? [`    passes ${variables.join(", ")}`] : []),
  ];
}

function formatArgv(argv: readonly string[]): string {
  return toSingleLine(argv.map(quoteShellArgument).join(" "));
}
