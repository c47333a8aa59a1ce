import type { Define } from "../program.ts";

export const defineServe: Define = (program, run) => {
  program
    .command("serve")
    .summary("serve the pinned servers to any MCP client")
    .description("Runs an MCP server that lists the pinned catalogs, and calls their tools under the policy.")
    .argument("[server...]", "the servers to serve (default: all that the project pins)")
    .option("--search", "offer three tools (search, describe, call) in place of the catalog")
    .option("--http <[host:]port>", "serve at /mcp over HTTP, with the bearer token in MCPIN_SERVE_TOKEN")
    .option("--no-auth", "with --http on a loopback address, require no token")
    .action(
      run(
        async () => (await import("./serve.ts")).runServeCommand,
        (names: string[]) => ({ names }),
      ),
    );
};
