import type { Concept } from "./parse-query.ts";
import { type ServerIndex, scoreConcept } from "./score-concept.ts";
import { inferOperation } from "./tool-profile.ts";

// Tools name one operation with many verbs, so the resource identifies a tool better than a common verb does.
const COMMON_VERB_WEIGHT = 0.7;
// The coverage of a word by its weakest match. Its best match covers it completely.
const MIN_WORD_COVERAGE = 0.3;

export interface QueryScores {
  /** For each tool, the sum of its scores for the query's words. */
  scores: Float64Array;
  /** For each tool, the share of the query that it matches, from 0 to 1. */
  queryCoverages: Float64Array;
  /** For each server, how well its tools together match the words other than common verbs. The best server has 1. */
  serverCoverages: Float64Array;
}

export function scoreQuery(
  concepts: readonly Concept[],
  serverIndexes: readonly ServerIndex[],
  toolCount: number,
): QueryScores {
  const scores = new Float64Array(toolCount);
  const queryCoverages = new Float64Array(toolCount);
  const serverScores = new Float64Array(serverIndexes.length);
  const totalWeight = concepts.reduce((sum, { weight }) => sum + weight, 0);
  for (const concept of concepts) {
    const conceptScores = scoreConcept(concept, serverIndexes, toolCount);
    const isCommonVerb = inferOperation([concept.term]) !== undefined;
    const weight = isCommonVerb ? COMMON_VERB_WEIGHT : concept.weight;
    const maxScore = findMaximum(conceptScores);
    for (let toolIndex = 0; toolIndex < toolCount; toolIndex++) {
      const score = conceptScores[toolIndex] as number;
      if (score === 0) continue;
      const wordCoverage = MIN_WORD_COVERAGE + ((1 - MIN_WORD_COVERAGE) * score) / maxScore;
      (scores[toolIndex] as number) += weight * score;
      (queryCoverages[toolIndex] as number) += (wordCoverage * concept.weight) / totalWeight;
    }
    if (isCommonVerb) continue;
    serverIndexes.forEach(({ offset, profiles }, index) => {
      (serverScores[index] as number) += weight * findMaximum(conceptScores.subarray(offset, offset + profiles.length));
    });
  }
  const maxServerScore = findMaximum(serverScores) || 1;
  return { scores, queryCoverages, serverCoverages: serverScores.map((score) => score / maxServerScore) };
}

function findMaximum(values: Float64Array): number {
  return values.reduce((maximum, value) => Math.max(maximum, value), 0);
}
