// Builds dist/: the commands, the library, the voice and the runtime with their types, and the runtime's text for `add` to copy.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { globSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { PROJECT_SCHEMA } from "../src/config/formats/project-schema.ts";
import { bundleCommands } from "./bundle-commands.mjs";
import { splitRuntimeSources } from "./split-runtime-sources.mjs";

process.chdir(join(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const sourceFiles = readdirSync("src", { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
const hash = createHash("sha256").update(version);
for (const file of sourceFiles.sort()) hash.update(readFileSync(join("src", file)));
const buildId = `${version}-${hash.digest("hex").slice(0, 8)}`;

// Importing a built-in module runs all of its lazy getters: those of node:fs load streams and readline.
const builtinModulesPlugin = {
  name: "builtin-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(?:fs|module|os|url)$/ }, ({ path }) => ({ path, namespace: "builtin" }));
    bundler.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
await Promise.all([
  promisify(execFile)(process.execPath, [tsc, "-p", "tsconfig.build.json"]),
  bundleCommands({ buildId }),
  // Bundled together, each entry point of the runtime would split the library into more chunks.
  bundleModules(["src/library/index.ts", "src/tutti/index.ts"], "dist/lib", [builtinModulesPlugin]),
  bundleModules(globSync("src/runtime/*.ts", { exclude: ["**/*.test.ts"] }), "dist/lib/runtime"),
]);
writeFileSync("dist/mcpin.schema.json", JSON.stringify(PROJECT_SCHEMA, undefined, 2));
writeFileSync("dist/build.json", JSON.stringify({ version, buildId }));
writeFileSync("dist/runtime.json", JSON.stringify(splitRuntimeSources("src/runtime")));

// A few chunks load several times faster than a hundred modules.
function bundleModules(entryPoints, outdir, plugins = []) {
  return build({
    entryPoints,
    outdir,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node26",
    packages: "external",
    // Less to parse at each start. Names and short lines stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 160,
    plugins,
  });
}
