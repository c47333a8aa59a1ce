// The entry point of the SDK's bundle. It is half of all code, so a command loads it only while its server starts.

/** Evaluates a module that the commands' bundle imports from the SDK. */
export function requireSdkModule(specifier: string): unknown {
  switch (specifier) {
    case "@modelcontextprotocol/client":
      return require("@modelcontextprotocol/client");
    case "@modelcontextprotocol/server":
      return require("@modelcontextprotocol/server");
    case "@modelcontextprotocol/server/stdio":
      return require("@modelcontextprotocol/server/stdio");
    default:
      throw new Error(`The SDK's bundle does not contain "${specifier}". Add it to src/bin/sdk.ts.`);
  }
}
