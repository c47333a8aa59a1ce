import type { Define } from "../program.ts";

const SERVER_ARGUMENT = ["<server>", "a configured name or a URL"] as const;
const NAME_OPTION = ["--name <name>", "with a URL, use the account of this server name"] as const;

export const defineLoginCommands: Define = (program, run) => {
  program
    .command("login")
    .summary("log in to a remote server with OAuth")
    .argument(...SERVER_ARGUMENT)
    .option(...NAME_OPTION)
    .option("--scope <scopes>", "request these space-separated scopes")
    .option("--no-browser", "print the authorization URL without opening it")
    .action(
      run(
        async () => (await import("./login.ts")).runLoginCommand,
        (server: string) => ({ server }),
      ),
    );

  program
    .command("logout")
    .summary("delete and revoke a server's tokens")
    .argument(...SERVER_ARGUMENT)
    .option(...NAME_OPTION)
    .action(
      run(
        async () => (await import("./logout.ts")).runLogoutCommand,
        (server: string) => ({ server }),
      ),
    );

  program
    .command("token")
    .summary("print a valid access token for a server")
    .argument(...SERVER_ARGUMENT)
    .option(...NAME_OPTION)
    .action(
      run(
        async () => (await import("./token.ts")).runTokenCommand,
        (server: string) => ({ server }),
      ),
    );
};
