// Each round is one server of a single repository, so that one git merge serves them all.
import { execFileSync, spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect } from "vitest";
import { listVendoredServers, readProject } from "../../src/config/project.ts";
import { findLock } from "../../src/lock/lock.ts";
import { applyPlan } from "../../src/vendor/apply-plan.ts";
import { planServerResolution } from "../../src/vendor/git-conflicts/plan-resolution.ts";
import { createNextLock } from "../../src/vendor/next-lock.ts";
import { planServer } from "../../src/vendor/plan-server.ts";
import { createProject } from "../support/project.ts";
import { ARGUMENT_CHANGES, createSubsetArbitrary, createTargetedArbitrary, TOOL_CHANGES } from "./merge-rounds.ts";
import { ARGUMENT_EDITS, FILE_EDITS, getCanonicalCode, removeUnused } from "./user-edits.ts";

const { bind: _bind, ...BRANCH_EDITS } = ARGUMENT_EDITS;
const EDIT_MARKERS = ["local description", "local tool", "555", "localValue", "local comment", "local note", 'Local"'];

const applyEdits = (text, edits) =>
  removeUnused(edits.reduce((edited, [kind, name]) => (ARGUMENT_EDITS[kind] ?? FILE_EDITS[kind])(edited, name), text));

/** On each of two branches, updates to one of three versions of a tool and edits it. Then merges, resolves and updates. */
export async function runBranchRounds(tools, { rounds, seed }) {
  const release = fc.record({
    argumentChanges: createTargetedArbitrary(ARGUMENT_CHANGES).map((changes) => changes.slice(0, 2)),
    toolChanges: createSubsetArbitrary(TOOL_CHANGES, 1),
  });
  const round = fc.record({
    tool: fc.constantFrom(...tools),
    releases: fc.tuple(release, release),
    branchVersions: fc.tuple(fc.nat(2), fc.nat(2)),
    argumentEdits: createTargetedArbitrary(BRANCH_EDITS),
    fileEdits: fc.subarray(["describe", "approve", "log"]),
  });
  const plans = (await fc.sample(round, { numRuns: rounds, seed, unbiased: true })).map(expandRound);

  const project = createProject();
  const entries = plans.map((_, index) => [
    `s${index}`,
    { command: "unused", vendor: { out: "mcps", folder: `s${index}`, runtime: "package" } },
  ]);
  const servers = listVendoredServers(
    readProject(project.write("mcpin.json", { mcpServers: Object.fromEntries(entries) })),
  );
  const getFile = (index) => `mcps/s${index}/it.ts`;
  async function updateServer(index, version) {
    const previous = findLock(project.path(`mcps/s${index}/tools.lock.json`));
    const header = { server: { command: "unused", args: [] }, export: "mcp" };
    const next = createNextLock(header, previous, { tools: [plans[index].versions[version]] }, new Set(["it"]));
    applyPlan(await planServer(servers[index], { previous, next }), project.root);
  }

  const options = { cwd: project.root, env: project.env, encoding: "utf8" } as const;
  const config = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
  const runGit = (...args) => execFileSync("git", [...config, ...args], options);
  const commitAll = () => [runGit("add", "mcps"), runGit("commit", "-qm", "Change")];
  runGit("init", "-qb", "main");
  for (const index of plans.keys()) await updateServer(index, 0);
  commitAll();
  for (const branch of [0, 1]) {
    runGit("switch", "-qc", `branch${branch}`, "main");
    for (const [index, plan] of plans.entries()) {
      await updateServer(index, plan.branchVersions[branch]);
      const text = project.read(getFile(index));
      const edits = plan.edits.filter((edit, position) => position % 2 === branch && applyEdits(text, [edit]) !== text);
      plan.appliedEdits.push(...edits);
      project.write(getFile(index), applyEdits(text, edits));
      plan.markers.push(...EDIT_MARKERS.filter((marker) => project.read(getFile(index)).includes(marker)));
    }
    commitAll();
  }
  spawnSync("git", [...config, "merge", "branch0"], options);

  const counts = { merged: 0, conflicts: 0, gitConflicts: 0 };
  for (const [index, { appliedEdits, markers, mayConflict, label }] of plans.entries()) {
    const hasConflict = () => project.read(getFile(index)).includes("<<<<<<<");
    counts.gitConflicts += Number(hasConflict());
    applyPlan(await planServerResolution(servers[index]), project.root);
    await updateServer(index, 2);
    const result = project.read(getFile(index));
    const message = `Round ${index}, ${label}:\n${result}`;
    counts[hasConflict() ? "conflicts" : "merged"]++;
    for (const marker of markers) expect.soft(result, message).toContain(marker);
    if (hasConflict()) expect.soft(appliedEdits.some(mayConflict), `A conflict without a cause. ${message}`).toBe(true);
    else {
      const upstream = project.readJson(`mcps/s${index}/.base.json`).files["it.ts"].text;
      expect.soft(getCanonicalCode(result), message).toBe(getCanonicalCode(applyEdits(upstream, appliedEdits)));
    }
  }
  return counts;
}

function expandRound({ tool, releases, branchVersions, argumentEdits, fileEdits }) {
  const names = Object.keys(tool.inputSchema.properties);
  const resolveTargets = (steps) => steps.map(([kind, index]) => [kind, names[index % names.length]]);
  const versions = [{ ...tool, name: "it" }];
  const changes = [];
  for (const [index, { argumentChanges, toolChanges }] of releases.entries()) {
    const next = structuredClone(versions[index]);
    for (const [kind, name] of resolveTargets(argumentChanges))
      if (next.inputSchema.properties[name]) ARGUMENT_CHANGES[kind][0](next, name);
    for (const kind of toolChanges) TOOL_CHANGES[kind](next, undefined, index);
    changes.push(...resolveTargets(argumentChanges), ...toolChanges.map((kind) => [kind]));
    versions.push(next);
  }
  // Each argument has one edit, so the two branches' edits never contradict each other.
  const editsByArgument = new Map(resolveTargets(argumentEdits).map((edit) => [edit[1], edit]));
  const edits = [...editsByArgument.values(), ...fileEdits.map((kind) => [kind])];
  const mayConflict = ([kind, name]) =>
    changes.some(([change, target]) =>
      name === undefined
        ? change === kind
        : target === name && (kind === "rename" || ARGUMENT_CHANGES[change][1].includes(kind)),
    );
  const label = JSON.stringify({ tool: tool.name, changes, branchVersions, edits });
  return { versions, branchVersions, edits, mayConflict, label, appliedEdits: [], markers: [] };
}
