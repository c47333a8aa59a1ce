import { findRelatedWords, findSynonyms, type PhraseMatch } from "./synonyms.ts";
import { isSearchable, splitWords, toTerm } from "./terms.ts";

const MAX_QUERY_WORDS = 64;
const WEIGHTS = {
  synonym: 0.7,
  phraseSynonym: 0.9,
  compound: 0.9,
  questionVerb: 0.9,
  typo: 0.8,
  prefix: 0.5,
  relatedWord: 0.6,
  lowWeightWord: 0.5,
};
const MIN_FUZZY_LENGTH = 4;
// A phrasal verb such as "look up" is scored as one concept.
const PARTICLES = new Set(["up", "down", "out", "on", "off", "rid", "away"]);
const ARTICLES = new Set(["a", "an", "the"]);
// These words are uninformative but rare in tool definitions, so their inverse document frequency would overweight
// them.
const LOW_WEIGHT_WORDS = new Set(
  `my me mine who when where why up down out off over under between through before after during again now today later
  very too not no only still else each every other another use using one several different same specific right
  inside everywhere something someone much`.split(/\s+/),
);
const QUESTION =
  /^\s*(?:what|which|who|when|where|why|is|are|was|were|am|did|does|has|how (?:many|much|long|is|are))\b/i;
const QUESTION_VERBS = ["get", "check", "search", "find"];
const VALUE_KINDS = Object.entries({
  url: /^(?:https?:\/\/|www\.|[\w.-]+\.(?:com|org)(?:\/|$))/i,
  path: /^(?:~|\.{0,2}|[a-z]:)[/\\]./i,
  email: /^[\w.+-]+@[a-z][\w-]*\.[a-z]/i,
  file: /^[\w*./-]+\.(?:txt|md|json|ya?ml|toml|log|tsx?|py)$/i,
  channel: /^#[a-z][\w-]*$/,
});

/** An alternative to a query word. A tool matches it if it contains all of `terms`. */
interface Variant {
  terms: string[];
  weight: number;
}

/** One query word and its alternatives. */
export interface Concept {
  term: string;
  weight: number;
  variants: Variant[];
}

/** The terms that occur in the searched tools. */
export interface TermDictionary {
  has(term: string): boolean;
  listByInitial(letter: string): string[];
}

/**
 * Parses a query into concepts, with synonyms, compounds and, for a word that is not in `dictionary`, fuzzy matches.
 */
export function parseQuery(query: string, dictionary: TermDictionary): Concept[] {
  const words = joinPhrases(splitWords(normalizeQuery(query)).slice(0, MAX_QUERY_WORDS));
  const concepts = new Map<string, Concept>();
  const particleTerms = new Set<string>();
  const addConcept = (word: string, variants: Variant[]): void => {
    const term = toTerm(word);
    const weight = LOW_WEIGHT_WORDS.has(word) ? WEIGHTS.lowWeightWord : 1;
    if (isSearchable(word))
      concepts.set(term, { term, weight, variants: [...(concepts.get(term)?.variants ?? []), ...variants] });
  };

  words.forEach((word, index) => {
    const synonyms = toVariants(findSynonyms([word]), WEIGHTS.synonym);
    addConcept(word, [...synonyms, ...toVariants(findRelatedWords([word]), WEIGHTS.relatedWord)]);
    if (synonyms.length === 0 && isSearchable(word) && !dictionary.has(toTerm(word)))
      addConcept(word, findFuzzyVariants(word, dictionary));

    const phrase = findSynonyms(words.slice(index));
    if (phrase && phrase.length > 1) {
      const variants = toVariants(phrase, WEIGHTS.phraseSynonym);
      for (const member of words.slice(index, index + phrase.length)) {
        if (PARTICLES.has(member)) particleTerms.add(toTerm(member));
        else addConcept(member, variants);
      }
    }
    const pair = words.slice(index, index + 2);
    if (pair.length < 2) return;
    const relatedPair = findRelatedWords(pair);
    const pairVariants = [
      { terms: [toTerm(pair.join(""))], weight: WEIGHTS.compound },
      ...toVariants(relatedPair?.length === 2 ? relatedPair : undefined, WEIGHTS.relatedWord),
    ];
    for (const member of pair) addConcept(member, pairVariants);
  });
  if (isQuestion(query))
    addConcept(
      "list",
      QUESTION_VERBS.map((verb) => ({ terms: [verb], weight: WEIGHTS.questionVerb })),
    );
  // A variant that is also a word of the query would count one term of a tool twice.
  for (const concept of concepts.values())
    concept.variants = concept.variants.filter(({ terms }) => !terms.every((term) => concepts.has(term)));
  return [...concepts.values()].filter(({ term }) => !particleTerms.has(term));
}

export function isQuestion(query: string): boolean {
  return QUESTION.test(query);
}

function toVariants(match: PhraseMatch | undefined, weight: number): Variant[] {
  return match?.alternatives.map((terms) => ({ terms, weight })) ?? [];
}

// An argument value, such as a URL, is replaced by the name of its kind, which identifies a tool better than its content
// does. A question implies a read operation.
function normalizeQuery(query: string): string {
  const text = query.replace(
    /[^\s"'`]+/g,
    (word) => VALUE_KINDS.find(([, pattern]) => pattern.test(word))?.[0] ?? word,
  );
  return isQuestion(query) ? `list ${text}` : text;
}

// Makes the words of a phrase adjacent: "turn the alarm off" becomes "turn off alarm".
function joinPhrases(queryWords: readonly string[]): string[] {
  const words = queryWords.filter((word) => !ARTICLES.has(word));
  const lastWord = words.at(-1) ?? "";
  const phrase = [...words.slice(0, 1), lastWord];
  return PARTICLES.has(lastWord) && findSynonyms(phrase)?.length === 2 ? [...phrase, ...words.slice(1, -1)] : words;
}

function findFuzzyVariants(word: string, dictionary: TermDictionary): Variant[] {
  if (word.length < MIN_FUZZY_LENGTH) return [];
  const term = toTerm(word);
  const variants: Variant[] = [];
  for (const candidate of new Set(dictionary.listByInitial(word.charAt(0)))) {
    if (candidate.length < MIN_FUZZY_LENGTH - 1) continue;
    if (isOneEditApart(term, candidate) || isOneEditApart(word, candidate))
      variants.push({ terms: [candidate], weight: WEIGHTS.typo });
    else if (candidate.startsWith(term) || (candidate.length > MIN_FUZZY_LENGTH && word.startsWith(candidate)))
      variants.push({ terms: [candidate], weight: WEIGHTS.prefix });
  }
  // Two concatenated words, or a transposition that also changes the stem.
  for (let splitIndex = 1; splitIndex < word.length; splitIndex++) {
    const halves = [word.slice(0, splitIndex), word.slice(splitIndex)];
    if (halves.every((half) => half.length >= 3))
      variants.push({ terms: halves.map(toTerm), weight: WEIGHTS.compound });
    const swapped =
      word.slice(0, splitIndex - 1) + word[splitIndex] + word[splitIndex - 1] + word.slice(splitIndex + 1);
    variants.push({ terms: [toTerm(swapped)], weight: WEIGHTS.typo });
  }
  return variants;
}

function isOneEditApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let prefixLength = 0;
  while (prefixLength < a.length && a[prefixLength] === b[prefixLength]) prefixLength++;
  return a.slice(prefixLength + Number(a.length >= b.length)) === b.slice(prefixLength + Number(b.length >= a.length));
}
