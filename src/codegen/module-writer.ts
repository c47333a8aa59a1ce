import { renderQuotedString } from "./literals.ts";

const HEADER = "// Vendored by mcpin. Edit freely: `mcpin update` keeps your changes.";

/** What the user's project requires of generated code. */
export interface Target {
  aiMajor: 6 | 7;
  /** The extension of a relative import. */
  extension: ".js" | ".ts" | "";
  /** CommonJS has no `import.meta`. */
  isCommonJs: boolean;
}

export interface Layout extends Target {
  /** The relative path from a server's directory to the copied runtime. Without it, the runtime comes from the package. */
  runtimePath?: string | undefined;
}

/** A file before formatting. */
export interface GeneratedFile {
  source: string;
  /** The modules that it imports from the copied runtime. */
  runtime: string[];
}

export interface ModuleWriter {
  importPackage(names: readonly string[], packageName: string): void;
  importRuntime(names: readonly string[], module: string): void;
  importSibling(names: readonly string[], file: string): void;
  /** The statement that re-exports `name` from a file of the same directory. */
  renderReexport(name: string, file: string): string;
  finishFile(statements: readonly string[]): GeneratedFile;
}

/** Collects a file's imports, and records which copied runtime modules they need. */
export function createModuleWriter({ runtimePath, extension }: Layout): ModuleWriter {
  const imports: string[] = [];
  const runtime: string[] = [];
  const addImport = (names: readonly string[], specifier: string): void => {
    const isTypeOnly = names.every((name) => name.startsWith("type "));
    const clause = isTypeOnly
      ? `type { ${names.map((name) => name.slice("type ".length)).join(", ")} }`
      : `{ ${names.join(", ")} }`;
    imports.push(`import ${clause} from ${renderQuotedString(specifier)};`);
  };
  return {
    importPackage: addImport,
    importSibling: (names, file) => addImport(names, `./${file}${extension}`),
    importRuntime(names, module) {
      if (names.length === 0) return;
      if (runtimePath) runtime.push(module);
      addImport(names, runtimePath ? `${runtimePath}/${module}${extension}` : `mcpin/runtime/${module}`);
    },
    renderReexport: (name, file) => `export { ${name} } from ${renderQuotedString(`./${file}${extension}`)};`,
    finishFile: (statements) => ({
      source: [`${HEADER}\n${imports.join("\n")}`, ...statements].join("\n\n"),
      runtime,
    }),
  };
}
