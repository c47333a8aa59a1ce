import { expect, onTestFinished, test } from "vitest";
import { resolveServer } from "../config/resolve-server.ts";
import { createPool } from "./pool.ts";

test("a lease of an outdated server neither blocks its successor indefinitely nor is interrupted", async () => {
  const pool = createPool({ drainTimeoutMs: 10 });
  onTestFinished(() => pool.close());
  const acquireVersion = (version: string) => {
    const entry = {
      command: process.execPath,
      args: ["../../test/daemon/fixture-server.mjs"],
      env: { VERSION: version },
    };
    const declaration = { name: "s", file: "/absent/mcpin.json", root: import.meta.dirname, entry };
    return pool.acquire(resolveServer(declaration, {}), { declaration });
  };
  const outdated = acquireVersion("1");
  await outdated.connection.getClient();
  await acquireVersion("2").connection.getClient();
  expect(pool.list()).toHaveLength(2);
  outdated.release();
  await expect.poll(() => outdated.connection.isConnected, { timeout: 30_000 }).toBe(false);
  expect(pool.list()).toHaveLength(1);
});
