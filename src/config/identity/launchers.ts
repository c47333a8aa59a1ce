// The programs that run another program. The server is what they are given, not the launcher.

/** Runs a package from a registry. Matched against the program, and against the program and its subcommand. */
export const PACKAGE_RUNNER: RegExp = /^(?:npx|bunx|pnpx|uvx|(?:pnpm|yarn) dlx|npm (?:exec|x)|bun x|pipx run)$/;
/** Runs a script or a module. */
export const INTERPRETER: RegExp =
  /^(?:node(?:js)?|bun|deno|tsx|ts-node(?:-esm)?|vite-node|jiti|nodemon|py|python[\d.]*|ruby|php|perl|java|dotnet|pwsh|powershell|(?:ba|da|z)?sh|(?:fast)?mcp run)$/;
export const SHELL: RegExp = /^(?:(?:ba|da|z)?sh|cmd|pwsh|powershell)$/;
/** The option after which a shell receives a command line. */
export const SHELL_COMMAND_OPTION: RegExp = /^(?:-[a-z]{0,3}c|\/c|-command)$/i;
/** Runs the command that follows its own options. */
export const WRAPPER: RegExp =
  /^(?:env|cross-env|exec|nice|nohup|timeout|stdbuf|sudo|wsl|corepack|uv|(?:poetry|pipenv|pdm|hatch|pixi) run|(?:pnpm|yarn|bundle) exec)$/;
/** Runs the command that follows `--`. */
export const SEPARATOR_WRAPPER: RegExp =
  /^(?:dotenv(?:-cli|x)?|@dotenvx\/dotenvx|op|doppler|infisical|aws-vault|mise|fnm)$/;
/** Connects stdio to a remote server. */
export const REMOTE_BRIDGE: RegExp = /^(?:mcp-remote|mcp-proxy|supergateway)$/;
/** Runs the task, project or host that its first operand names. */
export const TASK_RUNNER: RegExp =
  /^(?:npm|pnpm|yarn|go|cargo|make|just|nix|mvn|gradle|ssh|kubectl|docker|podman|@smithery\/cli)$/;
export const CONTAINER_RUNTIME: RegExp = /^(?:docker|podman|nerdctl)$/;

/** A launcher's subcommand, which does not identify the server. */
export const SUBCOMMAND: RegExp = /^(?:run|run-script|exec|watch|compose)$/;
export const PACKAGE_OPTION: RegExp = /^(?:-p|--package|--from|--spec)$/;
export const DIRECTORY_OPTION: RegExp = /^--(?:directory|project|cwd|chdir)$/;
/** A launcher's option whose value is the next argument. */
export const OPTION_WITH_VALUE: RegExp =
  /^(?:-[rXW]|-cp|-classpath|--(?:require|import|(?:experimental-)?loader|env-file|conditions|tsconfig|config|import-map|python|with(?:-\w+)?|extra|group|(?:default-)?index|(?:extra-)?index-url|registry|cache|prefix|directory|project|cwd|chdir|package|from|spec|unset|header))$/;
/** An option of `docker run` that takes no value. */
export const CONTAINER_FLAG: RegExp =
  /^(?:-[itdqP]+|--(?:rm|init|interactive|tty|detach|quiet|privileged|read-only|publish-all|no-healthcheck|oom-kill-disable|sig-proxy|use-api-socket))$/;
export const SCRIPT_EXTENSION: RegExp = /\.(?:[cm]?[jt]sx?|py|rb|php|pl|sh|ps1|jar|dll)$/;
