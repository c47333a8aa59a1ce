// The entry point of the bundle of undici's HTTP client, which loads several times faster than its separate files.

/** Evaluates a module that the commands' bundle imports from undici's `lib` directory. */
export function requireUndiciModule(specifier: string): unknown {
  switch (specifier) {
    case "undici/lib/core/connect.js":
      return require("undici/lib/core/connect.js");
    case "undici/lib/dispatcher/agent.js":
      return require("undici/lib/dispatcher/agent.js");
    default:
      throw new Error(`The bundle of undici does not contain "${specifier}". Add it to src/bin/undici.ts.`);
  }
}
