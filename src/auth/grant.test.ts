import { expect, test } from "vitest";
import { toTokens } from "./grant.ts";

test.each([2, 5, 60, 3600])(
  "a token with a lifetime of %i s is refreshed before a server with one-second resolution rejects it",
  (expires_in) => {
    const { expiresAt, renewAt } = toTokens({ access_token: "a", token_type: "Bearer", expires_in });
    expect(expiresAt - renewAt).toBeGreaterThan(1000);
    expect(expiresAt - renewAt).toBeLessThan(expires_in * 1000);
  },
);
