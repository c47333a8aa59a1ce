import type { ToolDefinition } from "../catalog.ts";
import { type Concept, isQuestion, parseQuery } from "./parse-query.ts";
import type { ServerIndex } from "./score-concept.ts";
import { scoreQuery } from "./score-query.ts";
import { createTermReader, splitWords } from "./terms.ts";
import { indexTools } from "./tool-index.ts";
import {
  getProfileFactor,
  hasPluralObject,
  inferOperation,
  type QueryProfile,
  type ToolProfile,
} from "./tool-profile.ts";

// A tool that matches every word of the query ranks above one that matches a single rare word.
const QUERY_COVERAGE_BONUS = 8;
// A word that only other tools of a server contain still identifies the server's domain.
const SERVER_COVERAGE_BONUS = 1;
const EXACT_NAME_BONUS = 1000;
// Profile factors are most of the cost of a search, so only the best matches by term score get them.
const MIN_CANDIDATE_COUNT = 300;

export interface ServerTools {
  server: string;
  tools: readonly ToolDefinition[];
}

export interface SearchResult {
  server: string;
  tool: ToolDefinition;
  score: number;
}

/** The tools that match `query`, by descending score. Inverse document frequency is computed across all `servers`. */
export function searchTools(query: string, servers: readonly ServerTools[], limit: number): SearchResult[] {
  const readTerms = createTermReader();
  let toolCount = 0;
  const serverIndexes = servers.map(({ server, tools }): ServerIndex & ServerTools => {
    toolCount += tools.length;
    const { postings, profiles } = indexTools(tools);
    return {
      server,
      tools,
      postings,
      profiles,
      offset: toolCount - tools.length,
      serverTerms: new Set(readTerms(server)),
    };
  });
  const isServerTerm = (term: string): boolean => serverIndexes.some(({ serverTerms }) => serverTerms.has(term));
  const concepts = parseQuery(query, {
    has: (term) => isServerTerm(term) || serverIndexes.some(({ postings }) => postings.has(term)),
    listByInitial: (letter) =>
      serverIndexes.flatMap(({ postings, serverTerms }) =>
        [...postings.keys(), ...serverTerms].filter((term) => term[0] === letter),
      ),
  });

  // In "github create issue", the verb follows the server name.
  const leadingConcept = concepts.find(({ term, weight }) => weight === 1 && !isServerTerm(term));
  const { scores, queryCoverages, serverCoverages } = scoreQuery(concepts, serverIndexes, toolCount);
  const queryProfile = createQueryProfile(query, concepts, leadingConcept);
  const exactName = query.trim().toLowerCase();
  const minScore = scores.toSorted().at(-Math.max(limit, MIN_CANDIDATE_COUNT)) ?? 0;
  const results: SearchResult[] = [];
  for (const [serverIndex, { server, tools, profiles, offset, serverTerms }] of serverIndexes.entries()) {
    const serverFactor = 1 + SERVER_COVERAGE_BONUS * (serverCoverages[serverIndex] as number);
    tools.forEach((tool, index) => {
      const score = (scores[offset + index] as number) + (tool.name.toLowerCase() === exactName ? EXACT_NAME_BONUS : 0);
      if (score === 0 || score < minScore) return;
      const coverageFactor = 1 + QUERY_COVERAGE_BONUS * (queryCoverages[offset + index] as number);
      const profileFactor = getProfileFactor(profiles[index] as ToolProfile, serverTerms, queryProfile);
      results.push({ server, tool, score: score * coverageFactor * profileFactor * serverFactor });
    });
  }
  return results.sort((a, b) => b.score - a.score).slice(0, limit);
}

function createQueryProfile(
  query: string,
  concepts: readonly Concept[],
  leadingConcept: Concept | undefined,
): QueryProfile {
  const leadingTerms = [...collectTermWeights(leadingConcept ? [leadingConcept] : []).keys()];
  const words = splitWords(query);
  return {
    words: new Set(words),
    isPlural: hasPluralObject(words),
    termWeights: collectTermWeights(concepts),
    leadingTerms,
    nextTerms: new Map(concepts.map(({ term }, index) => [term, concepts[index + 1]?.term])),
    operation: isQuestion(query) ? "read" : inferOperation(leadingTerms),
  };
}

function collectTermWeights(concepts: readonly Concept[]): Map<string, number> {
  const termWeights = new Map<string, number>();
  for (const concept of concepts)
    for (const { terms, weight } of [{ terms: [concept.term], weight: 1 }, ...concept.variants])
      for (const term of terms) termWeights.set(term, Math.max(weight, termWeights.get(term) ?? 0));
  return termWeights;
}
