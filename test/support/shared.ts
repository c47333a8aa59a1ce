import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { repository } from "./project.ts";

/** A path in the public test data directory, `MCPIN_SHARED`. Only `npm run test:corpus` reads it. */
export const getSharedPath = (...segments) =>
  resolve(process.env.MCPIN_SHARED ?? join(repository, "../shared"), ...segments);

export const readShared = (...segments) => JSON.parse(readFileSync(getSharedPath(...segments), "utf8"));

/** The names of the recorded catalogs, such as `notion` and `large/lark-all`. */
export const listCatalogNames = () =>
  readdirSync(getSharedPath("catalogs"), { recursive: true })
    .map(String)
    .filter((file) => file.endsWith(".json"))
    .map((file) => file.slice(0, -".json".length).replaceAll("\\", "/"))
    .sort();

export const readCatalog = (name) => readShared("catalogs", `${name}.json`);
