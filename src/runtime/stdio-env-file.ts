import { McpinError } from "./errors.ts";
import type { Endpoint } from "./session/session.ts";
import type { StdioOptions } from "./stdio/options.ts";
import { parseEnv } from "./stdio/parse-env.ts";
import { resolveWorkingDirectory } from "./stdio/project-root.ts";
import { fs } from "./stdio/untraced-modules.ts";
import { stdioEndpoint } from "./stdio.ts";

/**
 * Creates the endpoint of a stdio server that also receives the variables of a `.env` file.
 *
 * @param options Those of `stdioEndpoint`, and `envFile`, a path relative to the project root. `env` takes precedence.
 * @throws {McpinError} On connecting: `missing_file` if `envFile` does not exist, `invalid_config` if it is malformed.
 */
export function stdioEndpointWithEnvFile({ envFile, ...options }: StdioOptions & { envFile: string }): Endpoint {
  return {
    label: stdioEndpoint(options).label,
    async open(context) {
      const path = resolveWorkingDirectory({ ...options, cwd: envFile });
      if (!fs.existsSync(path)) {
        const message = `The MCP server "${context.name}" requires the file ${path} ("envFile"). Create it and try again.`;
        throw new McpinError("missing_file", message, { server: context.name, path });
      }
      const variables = parseEnv(new TextDecoder().decode(fs.readFileSync(path)), path);
      for (const value of Object.values(variables)) context.addSecret(value);
      return stdioEndpoint({ ...options, env: { ...variables, ...options.env } }).open(context);
    },
  };
}
