import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isSkillSource } from "../../config/config-file.ts";
import { getUserSkillDirectories } from "../../config/config-sources.ts";
import { type Declaration, isUrl } from "../../config/declaration.ts";
import { LOCK_FILE, SKILL_FILE, SKILL_SERVERS_FILE } from "../../config/file-names.ts";
import { requireDeclaration } from "../../config/find-server.ts";
import { findProjectFile } from "../../config/project.ts";
import { resolveServer } from "../../config/resolve-server.ts";
import { toLockedServer } from "../../config/server-identity.ts";
import { listVariables } from "../../config/template.ts";
import { EXIT_CODES } from "../../ipc/exit-codes.ts";
import { selectLock } from "../../lock/select-lock.ts";
import { LOCKFILE_PATHS } from "../../packages/read-lockfile.ts";
import { listBoundVariables } from "../../policy/bound-value.ts";
import { McpinError } from "../../runtime/errors.ts";
import { getPackageFilePath } from "../../system/package-files.ts";
import { stringifyVisibleJson } from "../../text/visible-text.ts";
import { readEffectiveLockfile } from "../../tools/effective-lockfile.ts";
import { type Context, createSearch, type GlobalOptions, print, printNotice } from "../context.ts";
import { openDeclaredToolSet } from "../open-tool-set.ts";
import { withListingSpinner } from "./listing-spinner.ts";
import { createSkillEntry } from "./skill-entry.ts";
import { renderSkill } from "./skill-markdown.ts";
import { type WrittenFile, writeSkillFiles } from "./write-skill-files.ts";

const SKILL_NAME = /^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/;

export interface SkillArguments extends GlobalOptions {
  server?: string | undefined;
  install?: boolean | undefined;
  name?: string | undefined;
  out?: string | undefined;
}

/** Writes a skill for a server, or installs the general skill. */
export async function runSkillCommand(args: SkillArguments, context: Context): Promise<number> {
  if (args.install ? args.server || args.name : !args.server)
    throw new McpinError("invalid_option", "Run either `mcpin skill <server>` or `mcpin skill --install`.");
  const { files, variables } = args.server
    ? await writeServerSkill(args.server, args, context)
    : installGeneralSkill(args, context);
  if (args.json) print(context, JSON.stringify({ files, variables }));
  else for (const { path, outcome } of files) print(context, `${outcome} ${path}`);
  if (variables.length > 0)
    printNotice(
      context,
      `The skill needs ${variables.join(", ")}, in the environment or in a .env beside its ${SKILL_FILE}.`,
    );
  if (!files.some(({ outcome }) => outcome === "conflict")) return 0;
  printNotice(
    context,
    "A conflicting file has local edits, so it was not overwritten. Move it elsewhere and run the command again.",
  );
  return EXIT_CODES.drift;
}

function installGeneralSkill({ out }: SkillArguments, context: Context): { files: WrittenFile[]; variables: string[] } {
  const texts = { [SKILL_FILE]: readFileSync(getPackageFilePath("skills", "mcpin", SKILL_FILE), "utf8") };
  const skillsDirectories =
    out === undefined ? Object.values(getUserSkillDirectories(context)) : [resolve(context.cwd, out)];
  return {
    files: skillsDirectories.flatMap((skillsDirectory) => writeSkillFiles(join(skillsDirectory, "mcpin"), texts)),
    variables: [],
  };
}

async function writeServerSkill(
  requestedServer: string,
  args: SkillArguments,
  context: Context,
): Promise<{ files: WrittenFile[]; variables: string[] }> {
  const search = createSearch(args, context);
  const declaration = requireDeclaration(requestedServer, search);
  const baseName =
    isUrl(requestedServer) && URL.canParse(requestedServer) ? new URL(requestedServer).hostname : declaration.name;
  const name = args.name ?? toSkillName(baseName);
  if (!SKILL_NAME.test(name)) {
    throw new McpinError(
      "invalid_option",
      `"${args.name ?? baseName}" is not a valid skill name. Pass a --name of up to 64 lowercase letters, digits and single hyphens.`,
    );
  }
  const server =
    args.name === undefined && /^\w[\w.-]{0,63}$/.test(baseName) && !baseName.includes("--") ? baseName : name;
  const directory = resolveSkillDirectory(declaration, { name, server }, args, context);

  await using toolSet = openDeclaredToolSet(declaration, search, context);
  const { lock } = toolSet;
  const catalog = await withListingSpinner(toolSet, toolSet.list(context.signal), context);
  const entry = createSkillEntry(declaration, toolSet, server, directory);
  const requiredVariables = [...listVariables(entry), ...listBoundVariables(entry)].filter(
    (variable) => variable.fallback === undefined && !/^(?:workspaceFolder|userHome)$/.test(variable.name),
  );
  const variables = [...new Set(requiredVariables.map((variable) => variable.name))];
  // An unpinned server may repeat a credential in its text. A lock was reviewed, and its variables may be unset.
  const secrets = lock ? new Map() : resolveServer(declaration, context.env).secrets;
  const lockfile = readEffectiveLockfile(selectLock(declaration, search), { search });
  const files = writeSkillFiles(directory, {
    [SKILL_FILE]: renderSkill({ name, server, catalog, variables, secrets }),
    ...(lockfile && { [LOCKFILE_PATHS[lockfile.manager]]: lockfile.text }),
    ...(lock && {
      [LOCK_FILE]: stringifyVisibleJson({ ...lock, server: toLockedServer(entry), packageLock: lockfile?.manager }),
    }),
    [SKILL_SERVERS_FILE]: stringifyVisibleJson({ mcpServers: { [server]: entry } }),
  });
  return { files, variables };
}

function toSkillName(server: string): string {
  const segments = server.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return segments.join("-").slice(0, 64).replace(/-$/, "");
}

function resolveSkillDirectory(
  { name: declaredName, file, root }: Declaration,
  { name, server }: { name: string; server: string },
  { out }: SkillArguments,
  { cwd }: Context,
): string {
  if (out !== undefined) return resolve(cwd, out, name);
  if (file && isSkillSource(file) && server === declaredName) {
    if (basename(root) === name) return root;
    // Two skills with one server's name would be ambiguous.
    throw new McpinError(
      "duplicate_name",
      `"${declaredName}" already comes from the skill ${file}. Give the new one a --name.`,
    );
  }
  const project = findProjectFile(cwd, true);
  return join(project ? dirname(project) : cwd, ".claude", "skills", name);
}
