import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { startProcess, stopDaemon } from "./processes.ts";

export const repository = join(import.meta.dirname, "../..");
export const getInstalledPath = (...segments) => join(repository, "node_modules", ...segments);

// Each project has a new home directory, in which every command would compile its code and save it again.
const CODE_CACHE_DIRECTORY = getInstalledPath(".cache/compiled");

const addCodeCache = (options) => ({ ...options, env: { NODE_COMPILE_CACHE: CODE_CACHE_DIRECTORY, ...options.env } });

const STRICT_OPTIONS = {
  target: "ES2022",
  module: "NodeNext",
  strict: true,
  noUncheckedIndexedAccess: true,
  exactOptionalPropertyTypes: true,
  noPropertyAccessFromIndexSignature: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  declaration: true,
  skipLibCheck: true,
};

/**
 * Creates a project in a temporary directory, with its own home and only the packages that vendored code may import.
 */
export function createProject({ ai = 7, compilerOptions = {}, manifest = { type: "module" } as object } = {}) {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "mcpin-")));
  const root = join(parent, "project");
  const home = join(parent, "home");
  const env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    SYSTEMROOT: process.env.SYSTEMROOT,
    HOME: home,
    USERPROFILE: home,
    MCPIN_HOME: join(home, ".mcpin"),
  };
  const path = (file = "") => join(root, file);
  let bundleCount = 0;

  const project = {
    root,
    home,
    /** The environment of every process that the project starts. */
    env,
    path,
    exists: (file) => existsSync(path(file)),
    read: (file) => readFileSync(path(file), "utf8"),
    readJson: (file) => JSON.parse(project.read(file)),
    write(file, content) {
      mkdirSync(dirname(path(file)), { recursive: true });
      writeFileSync(
        path(file),
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, undefined, 2),
      );
      return path(file);
    },
    /** Replaces `from` by `to` in `file`. Fails if `from` is absent. */
    edit(file, from, to) {
      expect(project.read(file)).toContain(from);
      project.write(
        file,
        project.read(file).replace(from, () => to),
      );
    },
    /** The text of every file under `directory`, by path. */
    snapshot(directory = "mcps") {
      const files = readdirSync(path(directory), { recursive: true }).map(
        (file) => `${directory}/${String(file).replaceAll("\\", "/")}`,
      );
      return Object.fromEntries(
        files.filter((file) => statSync(path(file)).isFile()).map((file) => [file, project.read(file)]),
      );
    },
    /** Starts Node in the project. Options are those of `spawn`, with `input` for stdin (`null` leaves it open). */
    startNode: (args, options: Record<string, any> = {}) =>
      startProcess(process.execPath, args, { cwd: root, ...options, env: { ...env, ...options.env } }),
    /** Starts one of the package's built commands. */
    start: (name, args, options: Record<string, any> = {}) =>
      project.startNode([join(repository, "dist/bin", `${name}.cjs`), ...args], addCodeCache(options)),
    mcpin: (args, options = {}) => project.start("mcpin", args, options).done,
    /** Runs `mcpin` and expects exit 0. */
    async runExpectingSuccess(args, options = {}) {
      const result = await project.mcpin(args, options);
      expect(result.code, result.stderr + result.stdout).toBe(0);
      return result;
    },
    /** Runs `tsc`. One thread without garbage collection takes half the CPU time. */
    runCompiler: (args = []) =>
      project.startNode([getInstalledPath("typescript/bin/tsc"), "--singleThreaded", ...args], { env: { GOGC: "off" } })
        .done,
    /** The output of `tsc` for the project: "" if it compiles. */
    async typecheck() {
      const { stdout, stderr } = await project.runCompiler(["--noEmit"]);
      return (stdout + stderr).slice(0, 4000);
    },
    /** Compiles a script with the vendored code that it imports, and returns the result's path. */
    compile(source) {
      const outfile = path(`out/script${++bundleCount}.mjs`);
      buildSync({
        stdin: { contents: source, resolveDir: root, loader: "ts" },
        bundle: true,
        format: "esm",
        platform: "node",
        packages: "external",
        outfile,
      });
      return outfile;
    },
    /** Compiles and runs a script in a process of its own. */
    run: (source, options = {}) => project.startNode([project.compile(source)], addCodeCache(options)).done,
    /** Loads a vendored directory's exports into the test's process. Its connection closes when the test ends. */
    async load(directory) {
      const module = await import(
        pathToFileURL(project.compile(`export * from "./${directory}/index"; export * from "./${directory}/client";`))
          .href
      );
      onTestFinished(() => module.closeMcpClient());
      return module;
    },
  };

  mkdirSync(home);
  project.write("package.json", manifest);
  project.write("tsconfig.json", { compilerOptions: { ...STRICT_OPTIONS, ...compilerOptions }, exclude: ["out"] });
  const packages = { ai: ai === 7 ? "ai" : `ai${ai}` };
  for (const name of ["ai", "zod", "cross-spawn", "@modelcontextprotocol/client", "@types/node"]) {
    mkdirSync(dirname(path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(getInstalledPath(packages[name] ?? name), path(`node_modules/${name}`), "junction");
  }
  onTestFinished(async () => {
    await stopDaemon(env);
    rmSync(parent, { recursive: true, force: true, maxRetries: 3 });
  });
  return project;
}
