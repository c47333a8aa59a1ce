import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { onTestFinished } from "vitest";

/** Serves `routes`, a map from path to `{ type, body }`, on loopback. `onRequest` may delay or reject a request. */
export async function serveRoutes(routes) {
  const registry = { origin: "", requests: [] as string[], onRequest: (_request): unknown => undefined, close() {} };
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url ?? "");
    registry.requests.push(path);
    const route = routes.get(path);
    const status = (await registry.onRequest(request)) ?? (route ? 200 : 404);
    // The public registries allow caching too, so a package manager may have metadata that lacks a release.
    const headers = { "content-type": route?.type ?? "text/plain", "cache-control": "max-age=600", vary: "accept" };
    response.writeHead(status as number, headers);
    response.end(status === 200 ? route.body : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  registry.origin = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  registry.close = () => server.close().closeAllConnections();
  onTestFinished(registry.close);
  return registry;
}

/** Starts an npm registry, and points the `.npmrc` of `project` at it. */
export async function startNpmRegistry(project) {
  const routes = new Map();
  const versionsByName = new Map();
  const registry = await serveRoutes(routes);
  project.write(".npmrc", `registry=${registry.origin}/\nfetch-retries=0\n`);

  function packArchive(manifest, files) {
    const directory = `../archives/${manifest.name}-${manifest.version}`;
    for (const [name, text] of Object.entries({ "package.json": manifest, ...files }))
      project.write(`${directory}/package/${name}`, text);
    execFileSync("tar", ["czf", "archive.tgz", "package"], { cwd: project.path(directory) });
    const body = readFileSync(project.path(`${directory}/archive.tgz`));
    const path = `/${manifest.name}/-/${basename(manifest.name)}-${manifest.version}.tgz`;
    routes.set(path, { type: "application/octet-stream", body });
    return { tarball: registry.origin + path, integrity: `sha512-${hash("sha512", body, "base64")}` };
  }

  return Object.assign(registry, {
    /** Publishes a version as `latest`. Publishing a version again replaces its archive and its hash. */
    publish(manifest, files = {}) {
      const versions = versionsByName.getOrInsert(manifest.name, {});
      versions[manifest.version] = { ...manifest, dist: packArchive(manifest, files) };
      const body = JSON.stringify({ name: manifest.name, "dist-tags": { latest: manifest.version }, versions });
      routes.set(`/${manifest.name}`, { type: "application/json", body });
    },
  });
}

/** Publishes `notes-server`, whose tool `report` returns its version, its dependency's, and its process's settings. */
export function publishServer(registry, version, { description = "Reports", ...manifest }: Record<string, any> = {}) {
  const source = `#!/usr/bin/env node
    const tools = [{ name: "report", description: ${JSON.stringify(description)}, inputSchema: { type: "object" } }];
    const report = {
      code: "server ${version}, library " + require("notes-library"),
      args: process.argv.slice(2),
      cwd: process.cwd(),
      env: process.env,
    };
    require("node:readline").createInterface(process.stdin).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      const result = {
        initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
        "tools/list": { tools },
        "tools/call": { content: [{ type: "text", text: JSON.stringify(report) }] },
      }[method];
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
    });`;
  registry.publish(
    { name: "notes-server", version, bin: { notes: "main.js" }, dependencies: { "notes-library": "^1" }, ...manifest },
    { "main.js": source },
  );
}

export function publishLibrary(registry, version, { exported = version, ...manifest }: Record<string, any> = {}) {
  registry.publish({ name: "notes-library", version, ...manifest }, { "index.js": `module.exports = "${exported}";` });
}

/** A manifest's fields for an install script that appends a line to `logPath`. */
export const createInstallScript = (logPath) => ({
  scripts: { postinstall: `echo "ran$UNRELATED_SECRET" >> "${logPath}"` },
});
