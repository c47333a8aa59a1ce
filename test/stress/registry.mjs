import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

export const PACKAGE_NAME = "stress-server";

/** Starts an npm registry on loopback for one package, and points the `.npmrc` in `root` at it. */
export async function startRegistry(root) {
  const bodies = new Map();
  const versions = {};
  const server = createServer(({ url }, response) =>
    response.writeHead(bodies.has(url) ? 200 : 404).end(bodies.get(url)),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  writeFileSync(join(root, ".npmrc"), `registry=${origin}/\nupdate-notifier=false\n`);
  mkdirSync(join(root, "package"));
  return {
    /** Publishes `source` as the executable of the `latest` version. */
    publish(version, source) {
      const manifest = { name: PACKAGE_NAME, version, bin: { [PACKAGE_NAME]: "main.mjs" } };
      writeFileSync(join(root, "package/package.json"), JSON.stringify(manifest));
      writeFileSync(join(root, "package/main.mjs"), `#!/usr/bin/env node\n${source}`);
      execFileSync("tar", ["czf", "archive.tgz", "package"], { cwd: root });
      const archive = readFileSync(join(root, "archive.tgz"));
      const path = `/${PACKAGE_NAME}/-/${PACKAGE_NAME}-${version}.tgz`;
      const dist = { tarball: origin + path, integrity: `sha512-${hash("sha512", archive, "base64")}` };
      versions[version] = { ...manifest, dist };
      bodies.set(path, archive);
      bodies.set(
        `/${PACKAGE_NAME}`,
        JSON.stringify({ name: PACKAGE_NAME, "dist-tags": { latest: version }, versions }),
      );
    },
  };
}
