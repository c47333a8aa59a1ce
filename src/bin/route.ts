/** How a command uses the daemon: it launches one if necessary, or only connects to a running one. */
export type Route = "launch" | "connect";

/** Resolves how `argv` uses the daemon, if at all. Only the command name is parsed here; the daemon parses the rest. */
export function resolveRoute(argv: readonly string[], routes: Readonly<Record<string, Route>>): Route | undefined {
  let command: string | undefined;
  let runsDirectly = false;
  for (let index = 0; index < argv.length; index++) {
    const argument = argv[index] as string;
    if (argument === "--") {
      command ??= argv[index + 1];
      break;
    }
    // `call <server> <tool> --help` prints a signature, which may need the running server.
    if (["--help", "-h", "--version", "-V"].includes(argument) && !(command === "call" && index > 2)) return undefined;
    // `serve --http` receives signals and owns its servers, so it needs its own process.
    if (argument === "--no-daemon" || argument === "--http" || argument.startsWith("--http=")) runsDirectly = true;
    if (!argument.startsWith("-")) command ??= argument;
    else if (argument.startsWith("-c") || argument.startsWith("--config")) {
      const configPath =
        argument === "-c" || argument === "--config" ? argv[++index] : argument.replace(/^-c|^--config=/, "");
      // Process substitution, <(...), passes a file descriptor that only this process has.
      if (/^\/(?:dev\/(?!shm\/)|proc\/self\/)/.test(configPath ?? "")) runsDirectly = true;
    }
  }
  const route = command !== undefined && Object.hasOwn(routes, command) ? routes[command] : undefined;
  // `status` and `stop` address the daemon itself, so they ignore `--no-daemon`.
  return runsDirectly && route === "launch" ? undefined : route;
}
