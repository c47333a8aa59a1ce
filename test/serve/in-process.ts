import { onTestFinished } from "vitest";
import { createPool } from "../../src/connections/pool.ts";
import { Gateway } from "../../src/serve/gateway.ts";
import { listenOnHttp } from "../../src/serve/http/listen.ts";
import { TOKEN } from "./support.ts";

/** One HTTP replica in the test's process. Returns its URL. */
export async function startReplica(project, options = {}) {
  const pool = createPool();
  const search = { cwd: project.root, env: project.env };
  const gateway = new Gateway({
    names: [],
    search,
    secret: TOKEN,
    acquireConnection: (server) => pool.acquire(server),
    onNotice() {},
  });
  const server = await listenOnHttp(gateway, {
    host: "127.0.0.1",
    port: 0,
    token: TOKEN,
    allowedHosts: [],
    ...options,
  });
  onTestFinished(async () => {
    await server.drain();
    gateway[Symbol.dispose]();
    await pool.close();
  });
  return server.url;
}
