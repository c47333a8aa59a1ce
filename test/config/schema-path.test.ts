import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { editProject } from "../../src/config/project.ts";
import { createProject, repository } from "../support/project.ts";

test("a new mcpin.json refers to the running mcpin's schema only where that path is not specific to a clone", () => {
  const { root, home } = createProject();
  vi.stubEnv("MCPIN_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const getSchemaPath = (directory) => JSON.parse(editProject(join(directory, "mcpin.json"), "s", {})).$schema;
  expect(getSchemaPath(home)).toBe(pathToFileURL(join(repository, "dist/mcpin.schema.json")).href);
  expect(getSchemaPath(repository)).toBe("./dist/mcpin.schema.json");
  expect(getSchemaPath(root)).toBe("./node_modules/mcpin/dist/mcpin.schema.json");
});
