import { cpSync, existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject } from "vitest";
import { createEnvironment } from "./environment.ts";
import { startProcess, startServer } from "./processes.ts";

export const RUNTIME_MODES = ["package", "copy"];
export const tarballPath = inject("tarballPath");

const INSTALL_LINE = /(?<=^ +)(?:npm install|(?:pnpm|yarn|bun) add) .*/gm;

/** An empty directory outside the repository, with its own home directory. It lasts until the run ends. */
export function createProject(name) {
  const parentDirectory = mkdtempSync(join(inject("runDirectory"), `${name}-`));
  const rootDirectory = join(parentDirectory, "project");
  const homeDirectory = join(parentDirectory, "home");
  mkdirSync(rootDirectory);
  mkdirSync(homeDirectory);
  return openProject(rootDirectory, createEnvironment(homeDirectory));
}

/** An ES module project that has the packed package, and `packages`, in its `dependencies`. */
export async function createInstalledProject(name, packages = []) {
  const project = createProject(name);
  project.writeFile("package.json", { private: true, type: "module" });
  await project.run(`npm install ${tarballPath} ${packages.join(" ")}`);
  return project;
}

/**
 * A copy of an installed project, in which `mcpin add` selects the runtime mode `mode`: for "copy", mcpin moves to
 * `devDependencies`. Copying is faster than a second installation.
 */
export function cloneProject(source, mode) {
  const project = createProject(mode);
  cpSync(source.rootDirectory, project.rootDirectory, { recursive: true, verbatimSymlinks: true });
  if (mode === "copy") {
    const manifest = JSON.parse(project.readFile("package.json"));
    const { mcpin, ...dependencies } = manifest.dependencies;
    const devDependencies = { ...manifest.devDependencies, mcpin };
    project.writeFile("package.json", { ...manifest, dependencies, devDependencies });
  }
  return project;
}

export function expectRuntimeMode(project, mode) {
  expect(project.hasFile("mcps/_runtime") ? "copy" : "package").toBe(mode);
}

function openProject(rootDirectory, env) {
  const resolvePath = (path) => join(rootDirectory, path);
  const createSpawnOptions = (variables) => ({ cwd: rootDirectory, env: { ...env, ...variables } });
  const project = {
    rootDirectory,
    /** The environment of every command. A test may add variables. */
    env,
    resolvePath,
    hasFile: (path) => existsSync(resolvePath(path)),
    readFile: (path) => readFileSync(resolvePath(path), "utf8"),
    listFiles: (directory) =>
      globSync(`${directory}/**/{*,.*}`, { cwd: rootDirectory }).filter((path) => statSync(resolvePath(path)).isFile()),
    /** Writes a string as it is, and any other value as JSON. */
    writeFile(path, content) {
      mkdirSync(dirname(resolvePath(path)), { recursive: true });
      writeFileSync(resolvePath(path), typeof content === "string" ? content : JSON.stringify(content, undefined, 2));
    },
    /** Runs a shell command, and resolves with `{ exitCode, stdout, stderr }`. */
    runUnchecked: (command, variables = {}) => startProcess(command, createSpawnOptions(variables)).exited,
    /** Runs a shell command, expects exit code 0, and resolves with `{ stdout, stderr }`. */
    async run(command, variables = {}) {
      const { exitCode, stdout, stderr } = await project.runUnchecked(command, variables);
      expect(exitCode, `${command}\n${stdout}${stderr}`).toBe(0);
      return { stdout, stderr };
    },
    startServer: (command, portPattern, variables = {}) =>
      startServer(command, portPattern, createSpawnOptions(variables)),
    /** Runs `mcpin add` commands, then each distinct install line that they print, verbatim. Resolves with the lines. */
    async addServers(...commands) {
      const installLines = new Set();
      for (const command of commands) {
        const { stdout } = await project.run(command);
        for (const line of stdout.match(INSTALL_LINE) ?? []) installLines.add(line);
      }
      for (const line of installLines) await project.run(line);
      return [...installLines];
    },
    /** The same helpers for a subdirectory, such as a workspace package. */
    openDirectory(path) {
      mkdirSync(resolvePath(path), { recursive: true });
      return openProject(resolvePath(path), env);
    },
  };
  return project;
}
