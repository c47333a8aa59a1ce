import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const INHERITED_VARIABLE =
  /^(?:npm_config_(?:registry|cache|userconfig|cafile)|NODE_EXTRA_CA_CERTS|(?:https?|no)_proxy)$/i;

/** A user's environment: a new home directory, this machine's registry and npm cache, and no telemetry. */
export function createEnvironment(homeDirectory) {
  return {
    npm_config_cache: join(homedir(), ".npm"),
    npm_config_userconfig: join(homedir(), ".npmrc"),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLE.test(name))),
    // `npm run` prepends the repository's executables, which a user does not have.
    PATH: process.env.PATH.split(delimiter)
      .filter((directory) => !directory.endsWith(join("node_modules", ".bin")))
      .join(delimiter),
    HOME: homeDirectory,
    NO_COLOR: "1",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
    DO_NOT_TRACK: "1",
    DENO_NO_UPDATE_CHECK: "1",
    NEXT_TELEMETRY_DISABLED: "1",
  };
}
