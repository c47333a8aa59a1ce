import { join, resolve } from "node:path";
import { type CachedModule, loadCachedModule, type RequireModule } from "./code-cache.ts";
import type * as Commands from "./commands.ts";
import type * as Sdk from "./sdk.ts";
import type * as Undici from "./undici.ts";

declare const BUNDLES_HASH: string;

export interface LoadedCommands extends CachedModule<typeof Commands> {
  /** Loads the SDK's bundle, which otherwise loads on first use. */
  loadSdk(): typeof Sdk;
}

/** Loads the bundle of all commands. Each `cacheName` has its own code caches, because each command runs other code. */
export function loadCommands(cacheName: string, getHome: () => string): LoadedCommands {
  const directory = getCacheDirectory(getHome);
  const bundles = new Map<string, CachedModule<unknown>>();

  function loadBundle<Exports>(name: string, requireModule: RequireModule = require): Exports {
    return bundles.getOrInsertComputed(name, () => {
      const fileName = [cacheName, name, BUNDLES_HASH, process.version, process.arch].join("-");
      return loadCachedModule(join(__dirname, `${name}.cjs`), directory && join(directory, fileName), requireModule);
    }).exports as Exports;
  }

  const loadSdk = (): typeof Sdk => loadBundle("sdk");
  const exports = loadBundle<typeof Commands>("commands", (specifier) => {
    if (specifier.startsWith("@modelcontextprotocol/")) return loadSdk().requireSdkModule(specifier);
    if (specifier.startsWith("undici/")) return loadBundle<typeof Undici>("undici").requireUndiciModule(specifier);
    return require(specifier);
  });
  function saveCodeCache(): void {
    for (const bundle of bundles.values()) bundle.saveCodeCache();
  }
  return { exports, saveCodeCache, loadSdk };
}

// The variables have the meaning that they have for Node's own cache.
function getCacheDirectory(getHome: () => string): string | undefined {
  const { NODE_COMPILE_CACHE, NODE_DISABLE_COMPILE_CACHE } = process.env;
  if (NODE_DISABLE_COMPILE_CACHE) return undefined;
  try {
    return NODE_COMPILE_CACHE ? resolve(NODE_COMPILE_CACHE, "mcpin") : join(getHome(), "compiled");
  } catch {
    return undefined; // The user has no home directory, or the working directory was deleted.
  }
}
