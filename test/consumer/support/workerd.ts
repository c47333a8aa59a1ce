/**
 * Bundles the Worker of a Wrangler config with Wrangler's export conditions, so a `node:` import is an error. Resolves
 * with a function that starts a new workerd process and resolves with its origin.
 */
export async function bundleWorker(project, { main, compatibility_date, secrets }) {
  await project.run(`npx esbuild ${main} --bundle --format=esm --conditions=workerd,worker --outfile=${main}.js`);
  const bindings = secrets.required.map((name) => `(name = "${name}", fromEnvironment = "${name}")`);
  // Only workerd's own config format can limit outbound requests to loopback, where the test's servers are.
  project.writeFile(
    `${main}.capnp`,
    `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "internet", network = (allow = ["127.0.0.1/32"])),
    (name = "main", worker = (
      modules = [(name = "main.js", esModule = embed "${main}.js")],
      compatibilityDate = "${compatibility_date}",
      compatibilityFlags = ["no_nodejs_compat", "no_nodejs_compat_v2"],
      bindings = [${bindings}],
    )),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);
`,
  );
  const command = `node_modules/.bin/workerd serve ${main}.capnp --multithreaded=off --control-fd 1`;
  return async () => (await project.startServer(command, /"port":(\d+)\D/)).origin;
}
