import type { Concept } from "./parse-query.ts";
import type { ToolIndex } from "./tool-index.ts";

const SATURATION = 1.4;
const SERVER_NAME_STRENGTH = 0.8;
// Added to the tool count, because in a small catalog the noun that most tools share would otherwise weigh nothing.
const PRIOR_TOOL_COUNT = 50;
// The share of a variant's inverse document frequency that is computed over all variants of its concept.
const CONCEPT_FREQUENCY_SHARE = 0.5;

/** The index of one server's tools. `offset` is the index of its first tool among all searched tools. */
export interface ServerIndex extends ToolIndex {
  offset: number;
  serverTerms: Set<string>;
}

/** The matching tools, by their index among all searched tools, and the strength of each match from 0 to 1. */
interface Matches {
  toolIndexes: number[];
  strengths: number[];
}

/** Each tool's score for one query word. Only its best variant counts, so that many synonyms cannot outweigh another word. */
export function scoreConcept(
  { term, variants }: Concept,
  serverIndexes: readonly ServerIndex[],
  toolCount: number,
): Float64Array {
  const getInverseFrequency = (count: number): number => Math.log((toolCount + PRIOR_TOOL_COUNT + 1) / (count + 0.5));
  const exactMatches = findTerm(term, serverIndexes);
  const allMatches = [
    { weight: 1, matches: exactMatches },
    ...variants.map(({ terms, weight }) => ({ weight, matches: findAllTerms(terms, serverIndexes) })),
  ];
  const isMatching = new Uint8Array(toolCount);
  let matchingCount = 0;
  for (const { matches } of allMatches) {
    for (const toolIndex of matches.toolIndexes) {
      if (!isMatching[toolIndex]) matchingCount++;
      isMatching[toolIndex] = 1;
    }
  }

  const conceptWeight = getInverseFrequency(matchingCount) * CONCEPT_FREQUENCY_SHARE;
  const bestScores = new Float64Array(toolCount);
  for (const { weight, matches } of allMatches) {
    // A rare synonym of a common word, such as "erase", is only slightly more informative than the common word.
    const variantCount = Math.max(matches.toolIndexes.length, exactMatches.toolIndexes.length);
    const variantWeight = weight * (getInverseFrequency(variantCount) * (1 - CONCEPT_FREQUENCY_SHARE) + conceptWeight);
    matches.toolIndexes.forEach((toolIndex, index) => {
      const score = variantWeight * (matches.strengths[index] as number);
      bestScores[toolIndex] = Math.max(bestScores[toolIndex] as number, score);
    });
  }
  return bestScores;
}

function findAllTerms(terms: readonly string[], serverIndexes: readonly ServerIndex[]): Matches {
  if (terms.length === 0) return { toolIndexes: [], strengths: [] };
  return terms.map((term) => findTerm(term, serverIndexes)).reduce(intersectMatches);
}

// Both lists are in ascending order of tool index.
function intersectMatches(left: Matches, right: Matches): Matches {
  const common: Matches = { toolIndexes: [], strengths: [] };
  let rightIndex = 0;
  left.toolIndexes.forEach((toolIndex, leftIndex) => {
    while ((right.toolIndexes[rightIndex] ?? toolIndex) < toolIndex) rightIndex++;
    if (right.toolIndexes[rightIndex] !== toolIndex) return;
    common.toolIndexes.push(toolIndex);
    common.strengths.push(Math.min(left.strengths[leftIndex] as number, right.strengths[rightIndex] as number));
  });
  return common;
}

function findTerm(term: string, serverIndexes: readonly ServerIndex[]): Matches {
  const matches: Matches = { toolIndexes: [], strengths: [] };
  function addMatch(toolIndex: number, strength: number): void {
    matches.toolIndexes.push(toolIndex);
    matches.strengths.push(strength);
  }
  for (const { postings, serverTerms, profiles, offset } of serverIndexes) {
    if (serverTerms.has(term)) {
      for (const index of profiles.keys()) addMatch(offset + index, SERVER_NAME_STRENGTH);
      continue;
    }
    const posting = postings.get(term);
    if (!posting) continue;
    for (let index = 0; index < posting.frequencies.length; index++) {
      const frequency = posting.frequencies[index] as number;
      addMatch(offset + (posting.toolIndexes[index] as number), frequency / (frequency + SATURATION));
    }
  }
  return matches;
}
