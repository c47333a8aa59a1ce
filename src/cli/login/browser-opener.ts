import { spawn } from "cross-spawn";
import type { OpenAuthorizationPage } from "../../auth/authorize-user.ts";
import { raceWithAbort } from "../../runtime/core/abort.ts";
import { delay } from "../../runtime/core/delay.ts";
import { McpinError } from "../../runtime/errors.ts";
import { type Context, canPrompt, printNotice } from "../context.ts";
import { readLine } from "../read-line.ts";

const TIMEOUT_MINUTES = 10;

/** Prints and opens the authorization URL, then waits for the browser's redirect or for the redirect URL on stdin. */
export function createBrowserOpener(name: string, context: Context, opensBrowser: boolean): OpenAuthorizationPage {
  return async (authorizationUrl, { authorizationResponse, submitRedirectUrl }) => {
    printNotice(context, `To log in to "${name}", open this URL in a browser:\n\n  ${authorizationUrl.href}\n`);
    if (canPrompt(context))
      printNotice(
        context,
        "If the browser is on another machine, the final redirect fails to load. Paste its URL here.",
      );
    // The URL was printed, so a failure to open the browser is ignored.
    if (opensBrowser) openBrowser(authorizationUrl, context).catch(() => {});

    const controller = new AbortController();
    const readPastedUrl = async (): Promise<void> => {
      for (;;) {
        const line = await readLine(context.stdin, controller.signal);
        if (line === undefined || submitRedirectUrl(line)) return;
        if (line.trim())
          printNotice(
            context,
            "That is not the redirect URL of this login: its state parameter does not match. Paste the complete URL.",
          );
      }
    };
    void readPastedUrl();
    const timeout = delay(TIMEOUT_MINUTES * 60_000, controller.signal).then(() => {
      throw new McpinError(
        "login_failed",
        `The login timed out after ${TIMEOUT_MINUTES} minutes. Run the command again.`,
      );
    });
    try {
      return await raceWithAbort(Promise.race([authorizationResponse, timeout]), context.signal);
    } finally {
      controller.abort();
    }
  };
}

async function openBrowser({ href }: URL, { env }: Context): Promise<void> {
  const browser = env["BROWSER"];
  const child = browser
    ? spawn(browser, [href], { env, stdio: "ignore", detached: true })
    : await (await import("open")).default(href);
  child.on("error", () => {}).unref();
}
