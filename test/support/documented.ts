import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { createProjectWithMcpin } from "./package.ts";
import { startProcess } from "./processes.ts";
import { repository } from "./project.ts";

/** The fenced blocks of a page, in order. */
export const listBlocks = (page) =>
  [...readFileSync(join(repository, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, text]) => ({
    language,
    text,
  }));

/** The texts of a page's blocks. Their languages must equal `languages`, so that a new example cannot go untested. */
export function listExamples(page, languages) {
  const blocks = listBlocks(`docs/${page}`);
  expect(blocks.map(({ language }) => language).join(" "), page).toBe(languages);
  return blocks.map(({ text }) => text);
}

export const splitLines = (text) => text.split("\n").filter((line) => line.trim() !== "");

export const parseTranscript = (text) =>
  text
    .split(/^\$ /m)
    .slice(1)
    .map((step) => ({ command: splitLines(step)[0], output: splitLines(step).slice(1) }));

/** A project that depends on the built mcpin, and has the command on its PATH. */
export function createExampleProject() {
  const project = createProjectWithMcpin({ manifest: { type: "module", dependencies: { mcpin: "*" } } });
  const script = `#!/bin/sh\nexec '${process.execPath}' '${join(repository, "dist/bin/mcpin.cjs")}' "$@"\n`;
  for (const path of ["../bin/mcpin", "node_modules/.bin/mcpin"]) chmodSync(project.write(path, script), 0o755);
  project.env.PATH = project.path("../bin") + delimiter + project.env.PATH;
  const startShell = (text, options = {}) =>
    startProcess("sh", ["-ec", text], { cwd: project.root, env: project.env, ...options });

  return {
    project,
    /** Gives the project's npm this machine's registry and cache. */
    useRegistry() {
      const getSetting = (key) => `${key}=${execFileSync("npm", ["config", "get", key], { cwd: repository })}`;
      project.write(".npmrc", ["registry", "cache"].map(getSetting).join(""));
    },
    /** Runs a script, and returns its stdout followed by its stderr. */
    async runShell(text, expectedCode = 0) {
      const { code, stdout, stderr } = await startShell(text).done;
      expect(code, `${text}\n${stdout}${stderr}`).toBe(expectedCode);
      return stdout + stderr;
    },
    /** Starts a script that runs `serve --http`, on free ports in place of 808x, until the test ends. */
    async startServing(text, serverCount = 1) {
      const { child, output } = startShell(`${text.replace(/\b808\d\b/g, "0")}\nwait`, { detached: true });
      onTestFinished(() => {
        try {
          process.kill(-child.pid, "SIGTERM");
        } catch (error) {
          if (error.code !== "ESRCH") throw error;
        }
      });
      const listUrls = () => output.stderr.match(/http:\/\/127\.0\.0\.1:\d+\/mcp/g) ?? [];
      await vi.waitFor(() => expect(listUrls(), output.stderr).toHaveLength(serverCount), 60_000);
      return { urls: listUrls(), output };
    },
  };
}
