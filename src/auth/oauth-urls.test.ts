import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createConnection } from "../runtime/connection.ts";
import { httpEndpoint } from "../runtime/http.ts";
import { createAccount } from "./account.ts";
import { createAuthenticatedFetch } from "./authenticated-fetch.ts";
import { createOAuthFetch } from "./oauth-fetch.ts";
import { storeGrant } from "./update-credential.ts";

// The account's `fetch` is a mock, so no request leaves the process.
function createMockAccount(url) {
  const home = mkdtempSync(join(tmpdir(), "mcpin-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const account = createAccount({
    name: "s",
    entry: { url, headers: {} },
    env: { MCPIN_HOME: home },
    secrets: new Map(),
  });
  return { ...account, fetch: vi.fn(async (_url, _init) => new Response()) };
}

test.each([
  ["https://a.invalid/mcp", "https://a.invalid/messages", "Bearer token"],
  ["http://127.0.0.1:1/mcp", "http://127.0.0.1:1/mcp", "Bearer token"],
  ["https://a.invalid/mcp", "https://b.invalid/mcp", null],
  ["https://a.invalid/mcp", "https://a.invalid:444/mcp", null],
  ["http://a.invalid/mcp", "http://a.invalid/mcp", null],
])("with a login to %s, a request to %s carries %s", async (server, target, authorization) => {
  const account = createMockAccount(server);
  await storeGrant(account, { id: "1", issuer: "", client: { client_id: "" }, tokens: { accessToken: "token" } });
  await createAuthenticatedFetch(account, "1")(target);
  expect(new Headers(account.fetch.mock.calls[0]?.[1].headers).get("authorization")).toBe(authorization);
});

test.each(["http://b.invalid/token", "http://localhost:1/token", "https://127.0.0.1:1/token", "file:///token"])(
  "a remote server cannot direct an OAuth request to %s",
  async (url) => {
    const account = createMockAccount("https://a.invalid/mcp");
    await expect(createOAuthFetch(account)(url)).rejects.toMatchObject({ code: "usage" });
    expect(account.fetch).not.toHaveBeenCalled();
  },
);

test("an application's token is not sent over plain HTTP, except to loopback", async () => {
  const { fetch } = createMockAccount("http://a.invalid/mcp");
  const endpoint = httpEndpoint({ url: "http://a.invalid/mcp", fetch, authProvider: { token: async () => "token" } });
  await expect(createConnection("s", () => endpoint).getClient()).rejects.toMatchObject({ code: "usage" });
  expect(fetch).not.toHaveBeenCalled();
});
