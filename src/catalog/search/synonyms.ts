import { NOUN_SYNONYMS } from "./noun-synonyms.ts";
import { RELATED_WORDS } from "./related-words.ts";
import { createTermReader, toTerm } from "./terms.ts";
import { VERB_SYNONYMS } from "./verb-synonyms.ts";

const MAX_PHRASE_WORDS = 3;

/** The alternatives to a query phrase. Each is a list of terms, all of which a tool must contain. */
export interface PhraseMatch {
  /** The number of query words in the phrase. */
  length: number;
  alternatives: string[][];
}

/** The query phrases `sources` match the phrases `targets` in a tool. The words of a phrase are joined by hyphens. */
type Mapping = [sources: string[], targets: string[]];

/** Finds the longest known phrase with which `words` start. */
type FindPhrase = (words: readonly string[]) => PhraseMatch | undefined;

// Each line is a group of synonyms. In `a b > c d`, the query words `a` and `b` match `c` and `d`, but neither the reverse
// nor each other.
export const findSynonyms = createPhraseFinder(VERB_SYNONYMS + NOUN_SYNONYMS, (line) => {
  const [sources = [], targets = sources] = line.split(" > ").map((side) => side.split(" "));
  return [[sources, targets]];
});

// The first word of a line and each of the others match in both directions. The others may belong to different senses.
export const findRelatedWords = createPhraseFinder(RELATED_WORDS, (line) => {
  const [word = "", ...others] = line.split(" ");
  return [
    [[word], others],
    [others, [word]],
  ];
});

function createPhraseFinder(table: string, parseLine: (line: string) => Mapping[]): FindPhrase {
  let mappings: Mapping[] | undefined;
  // Stemming a whole table takes 30 ms, and keeps each word's initial.
  const indexesByInitial = new Map<string, Map<string, string[]>>();
  return (words) => {
    const targetsByKey = indexesByInitial.getOrInsertComputed(words[0]?.charAt(0) ?? "", (initial) => {
      mappings ??= table.trim().split("\n").flatMap(parseLine);
      return indexMappings(mappings, initial);
    });
    for (let length = Math.min(MAX_PHRASE_WORDS, words.length); length > 0; length--) {
      const targets = targetsByKey.get(getPhraseKey(words.slice(0, length)));
      if (targets) return { length, alternatives: targets.map(createTermReader()) };
    }
    return undefined;
  };
}

function indexMappings(mappings: readonly Mapping[], initial: string): Map<string, string[]> {
  const targetsByKey = new Map<string, string[]>();
  for (const [sources, targets] of mappings)
    for (const source of sources.filter((phrase) => phrase.startsWith(initial)))
      targetsByKey
        .getOrInsert(getPhraseKey(source.split("-")), [])
        .push(...targets.filter((target) => target !== source));
  return targetsByKey;
}

function getPhraseKey(words: readonly string[]): string {
  return words.map(toTerm).join(" ");
}
