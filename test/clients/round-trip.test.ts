import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { listClientFiles } from "../../src/clients/client-files.ts";
import { applyRewrites, planCombinedRewrites, planRewrites } from "../../src/clients/connect-entries.ts";
import { isolateValue, readMembers, readValue, updateValue } from "../../src/clients/edit/document.ts";
import { planPins } from "../../src/clients/plan-pins.ts";
import { readClientServer } from "../../src/clients/read-server.ts";
import { restoreEntries } from "../../src/clients/restore-entries.ts";
import { listScopes, readClientFile } from "../../src/clients/scopes.ts";
import { readProject } from "../../src/config/project.ts";
import { isServeEntry } from "../../src/config/serve-entry.ts";
import { configFile, SECRET } from "./config-arbitraries.ts";

const parent = realpathSync(mkdtempSync(join(tmpdir(), "mcpin-")));
afterAll(() => rmSync(parent, { recursive: true }));
const launcher = { argv: ["node", "/opt/mcpin/dist/bin/mcpin.cjs", "serve"], env: {} };
const listComments = (text) => (text.match(/comment-\d+/g) ?? []).sort();

/** Does what `import --connect` does, without starting a server. */
function connect({ file, text }, isCombined) {
  const root = mkdtempSync(join(parent, "project-"));
  const search = { cwd: root, env: { HOME: join(parent, "home") } };
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), text);
  const [clientFile] = listClientFiles([file], search);
  const original = readClientFile(clientFile);
  const [scope] = listScopes(clientFile, original, search);
  const names = [...readMembers(original, scope.keyPath).keys()];
  const servers = names.map((name) => readClientServer(scope, name, original, search));
  const pins = planPins(servers, readProject(scope.projectFile));
  const projectText = JSON.stringify({ mcpServers: Object.fromEntries(pins.map(({ name, entry }) => [name, entry])) });
  writeFileSync(scope.projectFile, projectText);
  const pinned = servers.map((server) => ({
    ...server,
    pinName: pins.find((pin) => pin.servers.includes(server)).name,
  }));
  const rewrites = isCombined
    ? planCombinedRewrites(pinned, launcher, scope, original)
    : planRewrites(pinned, launcher);
  const connected = applyRewrites(original, scope, rewrites);
  const restore = (document, backups = [{ before: text, after: connected.text }]) =>
    restoreEntries(document, [scope], backups).document;
  return { original, connected, scope, names, projectText, restore };
}

const checkProperty = (property, seed) => fc.assert(property, { seed, numRuns: 60 });

test("connecting keeps every comment and no secret is pinned; disconnecting restores every byte", () =>
  checkProperty(
    fc.property(configFile, fc.boolean(), (file, isCombined) => {
      const { connected, scope, projectText, restore } = connect(file, isCombined);
      expect([...readMembers(connected, scope.keyPath).values()].every(isServeEntry)).toBe(true);
      expect(listComments(connected.text)).toEqual(listComments(file.text));
      expect(projectText).not.toContain(SECRET);
      expect(connected.text.includes(SECRET)).toBe(file.text.includes(SECRET));
      expect(/(?<!\r)\n/.test(connected.text)).toBe(/(?<!\r)\n/.test(file.text));
      expect(restore(connected).text).toBe(file.text);
    }),
    1,
  ));

test("a change outside the servers is the only difference after disconnecting", () =>
  checkProperty(
    fc.property(configFile, fc.boolean(), (file, isCombined) => {
      const { connected, restore } = connect(file, isCombined);
      const change = (text) => text.replace("dark", "solarized");
      expect(restore({ ...connected, text: change(connected.text) }).text).toBe(change(file.text));
    }),
    2,
  ));

test("an added server, an added setting and a deleted server survive disconnecting", () =>
  checkProperty(
    fc.property(configFile, (file) => {
      const { original, connected, scope, names, restore } = connect(file, false);
      const changes = [
        [["added"], { command: "added" }],
        [[names[0], "note"], "mine"],
        ...names.slice(2).map((name) => [[name], undefined]),
      ];
      const change = (document) =>
        changes.reduce((edited, [path, value]) => updateValue(edited, [...scope.keyPath, ...path], value), document);
      const restored = restore(change(connected));
      expect(readValue(restored)).toEqual(readValue(change(original)));
      expect(listComments(restored.text)).toEqual(listComments(file.text));
    }),
    3,
  ));

test("editing the isolated servers gives the same text as editing the whole file", () =>
  checkProperty(
    fc.property(configFile, (file) => {
      const { original, scope, names } = connect(file, false);
      const changes = [["added", { command: "added", env: { A: "1" } }], ...names.map((name) => [name, undefined])];
      const change = (document) =>
        changes.reduce((edited, [name, value]) => updateValue(edited, [...scope.keyPath, name], value), document);
      const [isolated, reinsertValue] = isolateValue(original, scope.keyPath);
      expect(isolated.text.includes("dark")).toBe(file.file.endsWith(".toml"));
      expect(reinsertValue(change(isolated)).text).toBe(change(original).text);
    }),
    5,
  ));

test("without a backup, the entries are rebuilt with the same values", () =>
  checkProperty(
    fc.property(configFile, (file) => {
      const { original, connected, restore } = connect(file, false);
      expect(readValue(restore(connected, []))).toEqual(readValue(original));
    }),
    4,
  ));
