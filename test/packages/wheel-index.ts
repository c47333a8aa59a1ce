import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { serveRoutes } from "./registry.ts";

/** Starts a Python package index of wheels that are built here, and points the environment of `project` at it. */
export async function startWheelIndex(project) {
  const routes = new Map();
  const linksByName = new Map();
  const index = await serveRoutes(routes);
  Object.assign(project.env, { UV_DEFAULT_INDEX: `${index.origin}/simple`, UV_PYTHON_DOWNLOADS: "never" });

  return Object.assign(index, {
    /** Publishes a wheel with one module. Publishing a version again replaces its file and its hash. */
    publish(name, version, source, { requires = [] as string[], hasScript = false } = {}) {
      const module = name.replaceAll("-", "_");
      const [directory, metadata] = [`../wheels/${module}-${version}`, `${module}-${version}.dist-info`];
      const requirements = requires.map((requirement) => `Requires-Dist: ${requirement}\n`).join("");
      const files = {
        [`${module}.py`]: source,
        [`${metadata}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${requirements}`,
        [`${metadata}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        [`${metadata}/entry_points.txt`]: hasScript ? `[console_scripts]\n${name} = ${module}:main\n` : "",
      };
      const record = [...Object.keys(files), `${metadata}/RECORD`].map((path) => `${path},,\n`).join("");
      for (const [path, text] of Object.entries({ ...files, [`${metadata}/RECORD`]: record }))
        project.write(`${directory}/${path}`, text);
      const fileName = `${module}-${version}-py3-none-any.whl`;
      execFileSync("python3", ["-m", "zipfile", "-c", fileName, `${module}.py`, metadata], {
        cwd: project.path(directory),
      });
      const body = readFileSync(project.path(`${directory}/${fileName}`));
      routes.set(`/files/${fileName}`, { type: "application/octet-stream", body });
      const links = linksByName.getOrInsert(name, {});
      links[version] = `<a href="/files/${fileName}#sha256=${hash("sha256", body)}">${fileName}</a>`;
      routes.set(`/simple/${name}/`, { type: "text/html", body: Object.values(links).join("\n") });
    },
  });
}
