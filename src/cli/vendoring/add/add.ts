import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Catalog } from "../../../catalog/catalog.ts";
import { PROJECT_FILE } from "../../../config/file-names.ts";
import {
  editProject,
  findProjectFile,
  type Project,
  readProject,
  type VendoredDeclaration,
} from "../../../config/project.ts";
import { type ResolvedServer, resolveServer } from "../../../config/resolve-server.ts";
import { readFileVariables } from "../../../config/variables.ts";
import { isMcpinError } from "../../../runtime/errors.ts";
import { readConfigText } from "../../../system/read-file.ts";
import { claimDirectory } from "../../../vendor/claim-directory.ts";
import { type FileStep, planRecordFile } from "../../../vendor/plan.ts";
import { detectTarget } from "../../../vendor/target.ts";
import { type Context, print } from "../../context.ts";
import { selectPackages } from "../list-servers.ts";
import { fetchLiveCatalog } from "../live-catalog.ts";
import { lockProjects } from "../project-lock.ts";
import { chooseTools, type ToolSelection } from "./choose-tools.ts";
import { type PlacementOptions, placeServer } from "./placement.ts";
import { type RequestedServer, readRequest, type ServerArguments } from "./request.ts";

export interface AddArguments extends ServerArguments, PlacementOptions, ToolSelection {
  dryRun?: boolean | undefined;
}

/** Pins a server's tools and vendors them. For a server that is already vendored, this is an update. */
export async function runAddCommand(args: AddArguments, context: Context): Promise<number> {
  const explicitProjectFile = args.config?.endsWith(PROJECT_FILE) ? resolve(context.cwd, args.config) : undefined;
  const projectFile = explicitProjectFile ?? findProjectFile(context.cwd, true) ?? join(context.cwd, PROJECT_FILE);
  using _lock = await lockProjects([projectFile], args.dryRun);
  const project = readProject(projectFile);
  return await addServer(readRequest(args, project.root, context), project, args, context);
}

/** Reviews and pins `requested` in `project`. The caller holds the project's lock. */
export async function addServer(
  requested: RequestedServer,
  project: Project,
  args: Omit<AddArguments, "operands">,
  context: Context,
): Promise<number> {
  const { server, variables, export: stem } = placeServer(requested, args, project, context.cwd);
  // mcpin.json has no syntax for a file's content, so it becomes a variable that the user must set.
  for (const [name, value] of requested.configured ? readFileVariables(requested.configured, context.env) : [])
    variables.set(name, value);
  const previous = claimDirectory(server, project);
  // An unsupported AI SDK is reported before the server starts.
  if (!server.vendor.lockOnly) detectTarget(resolve(server.root, server.vendor.out));

  // A configured server's variables may come from the `.env` beside its own file.
  const declaration = { ...server, file: requested.configured?.file ?? server.file };
  const env = { ...context.env, ...Object.fromEntries(variables) };
  // Spreading `context` would run its `stdin` getter, which opens the stream before the server can start.
  const packages = await selectPackages(
    declaration,
    previous,
    "create",
    Object.assign(Object.create(context), { env }),
  );
  const resolved = { ...resolveServer(declaration, env), lockfile: packages.lockfile };
  const [catalog, [{ pinServer, toOutcomeJson }, { summarizeAdd }, { switchRuntime }]] = await Promise.all([
    fetchCatalogWithLogin(resolved, requested.configured !== undefined || previous !== undefined, context),
    // The remaining code loads while the server starts, which the first turn of the event loop requests.
    setImmediate().then(() =>
      Promise.all([
        import("../pin-server.ts"),
        import("./summary.ts"),
        import("../switch-runtime.ts"),
        server.vendor.lockOnly || loadFormatter(),
      ]),
    ),
  ]);
  if (previous?.packageLock && packages.changes.length > 0)
    (await import("../approve-packages.ts")).printPackageChanges(server.name, packages.changes, args.json, context);
  const outcome = await pinServer(
    {
      server,
      previous,
      catalog,
      packages,
      header: { export: stem, naming: args.naming },
      choose: (tools) => chooseTools(tools, previous, server, args, context),
      declare: () => planDeclaration(server, project.file, requested.configured?.file === project.file),
      dryRun: args.dryRun,
      isQuiet: args.json,
    },
    context,
  );
  const switched = await switchRuntime(project.file, args, context);
  if (args.json)
    print(
      context,
      JSON.stringify(
        { ...toOutcomeJson(outcome, context), variables: [...variables.keys()], switched: switched.reports },
        undefined,
        2,
      ),
    );
  else await summarizeAdd(outcome, resolved, [...variables.keys()], context);
  return outcome.exitCode || switched.exitCode;
}

async function fetchCatalogWithLogin(server: ResolvedServer, isDeclared: boolean, context: Context): Promise<Catalog> {
  try {
    return await fetchLiveCatalog(server, context);
  } catch (error) {
    if (!isMcpinError(error) || error.code !== "sign_in_needed") throw error;
    await (await import("../../login/login-for-add.ts")).loginForAdd(server, isDeclared, error, context);
    return fetchLiveCatalog(server, context);
  }
}

async function loadFormatter(): Promise<void> {
  await (await import("../../../codegen/format-source.ts")).formatSource("");
}

function planDeclaration(
  { name, entry, vendor }: VendoredDeclaration,
  file: string,
  isWrittenByUser: boolean,
): FileStep[] {
  const isSet = ([, value]: [string, unknown]): boolean => value !== undefined && JSON.stringify(value) !== "{}";
  const fields = Object.fromEntries(Object.entries({ ...entry, vendor }).filter(isSet));
  // A value that the user wrote into mcpin.json stays there. Generated files get only its variable.
  return planRecordFile(file, readConfigText(file), editProject(file, name, isWrittenByUser ? { vendor } : fields));
}
