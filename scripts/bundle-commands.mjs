import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { toUnicodeEscapes } from "../src/runtime/core/json.ts";
import { deferSchemasPlugin } from "./defer-schemas.mjs";

const { bin, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Loading these from their many files costs more than most commands do. All others without a bundle load from node_modules.
const BUNDLED = ["commander", "cross-spawn", "tokenx", "get-tsconfig"];

/** Bundles the commands, the SDK and undici, whose modules are evaluated on first use, and each executable as one small file. */
export async function bundleCommands({ buildId }) {
  // Node loads CommonJS sooner than ES modules, and only a script has a code cache that covers its functions.
  const common = { bundle: true, platform: "node", target: "node26", format: "cjs", logLevel: "warning" };
  const bundles = await Promise.all([
    bundleScript("commands", {
      ...common,
      external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
      plugins: [openDefaultExportPlugin],
    }),
    bundleScript("sdk", {
      ...common,
      plugins: [esModulesPlugin, withoutAjvPlugin, deferEventStreamPlugin, deferSchemasPlugin],
    }),
    bundleScript("undici", common),
  ]);
  const bundlesHash = hash("sha256", bundles.map(({ text }) => text).join("")).slice(0, 16);
  const launcher = {
    ...common,
    outdir: "dist/bin",
    outExtension: { ".js": ".cjs" },
    minify: true,
    supported: { "dynamic-import": false },
    define: { BUILD_ID: JSON.stringify(buildId), BUNDLES_HASH: JSON.stringify(bundlesHash) },
  };
  await Promise.all([
    build({ ...launcher, entryPoints: ["src/bin/cached-main.ts", "src/bin/daemon.ts"] }),
    build({
      ...launcher,
      entryPoints: Object.values(bin).map((file) => `src/bin/${basename(file, ".cjs")}.ts`),
      banner: { js: "#!/usr/bin/env node" },
      plugins: [externalMainPlugin],
    }),
  ]);
  writeFileSync("dist/bin/THIRD-PARTY-LICENSES.txt", collectLicenses(bundles.flatMap(({ inputs }) => inputs)));
}

async function bundleScript(name, options) {
  const outfile = `dist/bin/${name}.cjs`;
  const { metafile } = await build({
    ...options,
    entryPoints: [`src/bin/${name}.ts`],
    outfile,
    metafile: true,
    // Less to parse at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    // A script cannot use `import()`, so it requires the external packages.
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
    banner: { js: '"use strict";' },
  });
  // esbuild leaves other characters in regular expressions. ASCII needs no decoding, and half the memory.
  const text = readFileSync(outfile, "utf8").replace(/[^\0-\x7f]+/g, toUnicodeEscapes);
  writeFileSync(outfile, text);
  return { text, inputs: Object.keys(metafile.inputs) };
}

// The other plugins rewrite the SDK's ES modules, and `require` would resolve to its CommonJS build.
const esModulesPlugin = {
  name: "es-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^@modelcontextprotocol\// }, ({ path, kind, resolveDir }) =>
      kind === "require-call" ? bundler.resolve(path, { kind: "import-statement", resolveDir }) : undefined,
    );
  },
};

// The SDK's Node build loads Ajv for output checks, which mcpin does itself. Its other validator is far smaller.
const withoutAjvPlugin = {
  name: "without-ajv",
  setup(bundler) {
    bundler.onLoad({ filter: /shimsNode\.mjs$/ }, () => ({
      contents: `export const CORS_IS_POSSIBLE = false;
        export { default as process } from "node:process";
        export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "./validators/cfWorker.mjs";`,
    }));
  },
};

// Defining the parser's class makes Node load its web streams, which a stdio server does not need.
const deferEventStreamPlugin = {
  name: "defer-event-stream",
  setup(bundler) {
    bundler.onResolve({ filter: /^eventsource-parser\/stream$/ }, ({ path, namespace, resolveDir }) =>
      namespace === "file" ? { path, namespace: "deferred", pluginData: resolveDir } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: "deferred" }, ({ path, pluginData }) => ({
      contents: `export function EventSourceParserStream(options) {
        return new (require("${path}").EventSourceParserStream)(options);
      }`,
      resolveDir: pluginData,
    }));
  },
};

// esbuild assumes that a required package is CommonJS, and would use the whole namespace as its default export.
const openDefaultExportPlugin = {
  name: "open-default-export",
  setup(bundler) {
    bundler.onResolve({ filter: /^open$/ }, ({ path, namespace }) =>
      namespace === "file" ? { path, namespace: "default-export" } : undefined,
    );
    bundler.onLoad({ filter: /^open$/, namespace: "default-export" }, () => ({
      contents: 'export default require("open").default;',
    }));
  },
};

const externalMainPlugin = {
  name: "main-stays-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/cached-main\.ts$/ }, () => ({ path: "./cached-main.cjs", external: true }));
  },
};

function collectLicenses(inputs) {
  const directories = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...directories]
    .filter(existsSync)
    .sort()
    .map((directory) => {
      const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
      const file = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(directory, file), "utf8") : ""}`;
    })
    .join("\n\n");
}
