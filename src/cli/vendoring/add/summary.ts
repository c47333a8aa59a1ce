import { join } from "node:path";
import { estimateTokens } from "../../../codegen/token-cost.ts";
import { getOAuthVariables, hasStaticAuthorization } from "../../../config/oauth-settings.ts";
import { getVendorDirectory } from "../../../config/project.ts";
import type { ResolvedServer } from "../../../config/resolve-server.ts";
import { parseLockfile } from "../../../runtime/stdio/lockfile.ts";
import { quoteShellArgument } from "../../../text/visible-text.ts";
import { getInstallCommands } from "../../../vendor/install-commands.ts";
import { detectTarget } from "../../../vendor/target.ts";
import { type Context, formatCount, print } from "../../context.ts";
import { toPortablePath } from "../../portable-path.ts";
import type { PinResult } from "../pin-server.ts";

/** Ends `add` with what was pinned, what it costs, and how to start using it. */
export async function summarizeAdd(
  { server, lock, visibleTools, packages, isNew, dryRun }: PinResult,
  resolved: ResolvedServer,
  variables: readonly string[],
  context: Context,
): Promise<void> {
  const directory = getVendorDirectory(server);
  const { tools } = lock;
  const toolCounts = `${tools.length} of ${formatCount(tools.length + lock.declined.length, "tool")}`;
  const displayPath = toPortablePath(context.cwd, directory);
  const sections = [
    `${dryRun ? "Would pin" : "Pinned"} ${toolCounts} of "${server.name}" in ${displayPath}/ (about ${formatCount(estimateTokens(visibleTools), "token")} in each prompt).`,
  ];
  if (packages.lockfile) {
    const lockedPackages = parseLockfile(packages.lockfile).packages;
    const scriptNames = lockedPackages.filter(({ hasInstallScript }) => hasInstallScript).map(({ name }) => name);
    const scripts = scriptNames.length > 0 ? ` These have install scripts: ${scriptNames.join(", ")}.` : "";
    sections[0] += `\n${dryRun ? "Would lock" : "Locked"} ${formatCount(lockedPackages.length, "package")} in ${displayPath}/package/.${scripts}`;
  }
  if (variables.length > 0)
    sections.push(
      renderSection("Secrets are kept out of the vendored files. Set these where the tools run:", variables),
    );
  if (!server.vendor.lockOnly && (await hasStoredLogin(resolved))) sections.push(renderLoginSection(server.name));
  if (isNew && !dryRun && !server.vendor.lockOnly) {
    const index = toPortablePath(context.cwd, join(directory, `index${detectTarget(directory).extension}`)).replace(
      /^(?!\.\.\/)/,
      "./",
    );
    sections.push(
      renderSection("Install what they import:", getInstallCommands(server, context.env)),
      renderSection("Use them:", [
        'import { generateText } from "ai";',
        `import { ${lock.export}Tools } from ${JSON.stringify(index)};`,
        "",
        `await generateText({ model, tools: ${lock.export}Tools, prompt: "..." });`,
      ]),
    );
  }
  print(context, sections.join("\n\n"));
}

async function hasStoredLogin(server: ResolvedServer): Promise<boolean> {
  if (!("url" in server.entry) || hasStaticAuthorization(server.entry)) return false;
  const [{ createAccount }, { readCredential }] = await Promise.all([
    import("../../../auth/account.ts"),
    import("../../../auth/credential.ts"),
  ]);
  return readCredential(createAccount(server)).grant !== undefined;
}

function renderLoginSection(name: string): string {
  const { token, clientId, clientSecret, issuer } = getOAuthVariables(name);
  return renderSection("The vendored code does not use your login. Where it runs, give it one of these:", [
    `${token} (\`mcpin token ${quoteShellArgument(name)}\` prints one)`,
    `${clientId}, ${clientSecret} and ${issuer}`,
    "an authProvider, through createMcpConnection in client.ts",
  ]);
}

function renderSection(title: string, lines: readonly string[]): string {
  return [title, ...lines.map((line) => line && `  ${line}`)].join("\n");
}
