import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeError, McpinError } from "../runtime/errors.ts";
import { PYTHON_HEADER, parseLockfile } from "../runtime/stdio/lockfile.ts";
import type { Lockfile } from "../runtime/stdio/options.ts";
import {
  listRefreshArgs,
  NPM_LAYOUT_ARGS,
  type PackageContext,
  runPackageManager,
} from "../runtime/stdio/package-manager.ts";

/**
 * Has npm or uv resolve a runner's packages. No package's code runs. A version in `seed` is kept if the command allows it.
 * Throws `install_failed`, or `unsupported_package` if a dependency has no integrity hash.
 */
export async function resolveLockfile(context: PackageContext, seed?: Lockfile): Promise<Lockfile> {
  const { manager } = context.runner;
  using directory = mkdtempDisposableSync(join(tmpdir(), "mcpin-resolve-"));
  const seedText = seed?.manager === manager ? seed.text : undefined;
  const text = await (manager === "npm" ? resolveWithNpm : resolveWithUv)(directory.path, seedText, context);
  try {
    parseLockfile({ manager, text });
  } catch (error) {
    throw createUnsupportedError(context.name, describeError(error));
  }
  return { manager, text };
}

export function createUnsupportedError(server: string, cause: string): McpinError {
  return new McpinError(
    "unsupported_package",
    `"${server}" cannot have a package lock: ${cause}. To pin only its tools, run \`mcpin add\` with --no-package-lock.`,
    { server },
  );
}

async function resolveWithNpm(
  directory: string,
  seedText: string | undefined,
  context: PackageContext,
): Promise<string> {
  const { packages, managerArgs } = context.runner;
  const lockPath = join(directory, "package-lock.json");
  writeFileSync(join(directory, "package.json"), JSON.stringify({ name: "mcp-server", dependencies: packages }));
  if (seedText) writeFileSync(lockPath, seedText);
  const args = ["install", "--package-lock-only", "--save", "--workspaces=false", "--omit-lockfile-registry-resolved"];
  await runPackageManager(
    [...args, ...NPM_LAYOUT_ARGS, ...managerArgs, ...listRefreshArgs(context), "--ignore-scripts"],
    directory,
    context,
  );
  return `${JSON.stringify(JSON.parse(readFileSync(lockPath, "utf8")), undefined, 2)}\n`;
}

// `uv.lock` and `pylock.toml` record the URL of each file. A hashed requirements file records none.
async function resolveWithUv(
  directory: string,
  seedText: string | undefined,
  context: PackageContext,
): Promise<string> {
  const { packages, managerArgs, python } = context.runner;
  const lockPath = join(directory, "requirements.txt");
  const requirements = Object.entries(packages).map(([name, specifier]) => {
    if (specifier === "*" || specifier === "latest") return name;
    return /^\w/.test(specifier) ? `${name}==${specifier}` : name + specifier;
  });
  writeFileSync(join(directory, "requirements.in"), requirements.join("\n"));
  if (seedText) writeFileSync(lockPath, seedText);
  // This selects the interpreter as uvx does. The lockfile covers its version and all later ones.
  const pythonArgs = python === undefined ? [] : [`--python=${python}`];
  await runPackageManager(["venv", "--no-project", ...pythonArgs, "venv"], directory, context);
  const version = /^version_info = (\d+\.\d+)/m.exec(readFileSync(join(directory, "venv/pyvenv.cfg"), "utf8"))?.[1];
  const args = [
    "pip compile requirements.in --output-file=requirements.txt --python=venv --universal --generate-hashes",
    "--no-build --no-header --no-annotate --no-emit-index-url --no-emit-find-links --quiet",
  ].flatMap((group) => group.split(" "));
  const refreshArgs = listRefreshArgs(context);
  await runPackageManager([...args, `--python-version=${version}`, ...refreshArgs, ...managerArgs], directory, context);
  const header = JSON.stringify({ requested: packages, python: python ?? `>=${version}` });
  return `${PYTHON_HEADER}${header}\n${readFileSync(lockPath, "utf8").replaceAll("\r\n", "\n")}`;
}
