import type { Endpoint } from "./session/session.ts";
import type { StdioOptions } from "./stdio/options.ts";

/**
 * Creates the endpoint of a server that runs as a child process. The code that spawns it loads on the first call.
 *
 * @param options The server's command, arguments, environment and working directory.
 * @throws {McpinError} On connecting: `start_failed` or `startup_timeout`, or `missing_file` without a project root.
 */
export function stdioEndpoint(options: StdioOptions): Endpoint {
  const label = [options.command, ...(options.args ?? [])].join(" ");
  return {
    label,
    async open(context) {
      const [{ openStdioSession }, lockedOptions] = await Promise.all([
        import("./stdio/open-session.ts"),
        options.packageLock?.(options, context),
      ]);
      return openStdioSession(label, lockedOptions ?? options, context);
    },
  };
}
