import { basename, dirname } from "node:path";
import { readConfigText } from "../system/read-file.ts";
import { assertTrustedOwner } from "../system/trust.ts";
import { isMarkdown } from "./config-file.ts";
import { iterateSourceGroups, listSkillSources, type Search } from "./config-sources.ts";
import { type AllDeclarations, collectDeclarations } from "./find-server.ts";
import { findFrontmatter, parseFrontmatter } from "./formats/frontmatter.ts";

/** A skill, with the servers of its frontmatter and of the `mcp.json` beside it. */
export interface Skill extends AllDeclarations {
  /** The path of its SKILL.md. */
  path: string;
  name: string;
  description: string | undefined;
}

/**
 * Finds the skill at `search.config`, else the nearest skill that declares a server, else the nearest skill.
 * Throws if its file is invalid or untrusted.
 */
export function findSkill(search: Search): Skill | undefined {
  const paths = [...iterateSourceGroups(search)]
    .flat()
    .map(({ file }) => file.path)
    .filter(isMarkdown);
  const hasServers = (path: string): boolean =>
    listSkillSources(path).some(({ file }) => file.error || file.entries.size > 0);
  const path = paths.find(hasServers) ?? paths[0];
  if (path === undefined) return undefined;
  if (search.config === undefined) assertTrustedOwner(path);
  const { name, description } = parseFrontmatter(findFrontmatter(readConfigText(path) ?? "", path) ?? "", path);
  return {
    path,
    name: typeof name === "string" ? name : basename(dirname(path)),
    description: typeof description === "string" ? description : undefined,
    ...collectDeclarations([listSkillSources(path)], search),
  };
}
