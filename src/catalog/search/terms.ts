import { stemmer } from "stemmer";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const WORD_PART =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+|\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|\p{L}[\p{Lo}\p{M}]*/gu;
// Korean uses spaces, but attaches particles to the preceding word.
const WRITTEN_WITHOUT_SPACES = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const PLAIN_WORD = /^[A-Za-z][a-z]{0,127}$/;
const MAX_WORD_LENGTH = 128;

const STOP_WORDS = new Set(
  `a an the and or but if then than so as of to in on at by for from with into onto about is are was were be been being
  am do does did has have had it its this that these those there here i we you he she they them their our your his her
  can could should would will shall may might must please want need just also some any such which what whats how s t`.split(
    /\s+/,
  ),
);

// The stemmer handles only regular suffixes.
const IRREGULAR_FORMS = new Map(
  `made:make sent:send wrote:write written:write ran:run found:find took:take taken:take got:get built:build left:leave
  began:begin chose:choose chosen:choose gave:give given:give shown:show hidden:hide paid:pay bought:buy sold:sell
  said:say told:tell kept:keep children:child people:person indices:index indexes:index statuses:status aliases:alias
  analysis:analyze analyse:analyze added:add adding:add creation:create healthy:health modification:modify
  verification:verify subscription:subscribe transcription:transcribe classification:classify failure:fail
  comparison:compare conversion:convert conversions:convert subscriptions:subscribe failures:fail spent:spend held:hold thought:think broke:broken`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

// The stemmer would conflate each of these with an unrelated word, such as "setting" with "set".
const UNSTEMMED_WORDS = new Map(
  `setting news general customer container activity accessibility performance provider terminal important authorization
  production community marketing accounting engineer department direction projection responsive heading`
    .split(/\s+/)
    .flatMap((word) => [word, word.replace(/y$/, "ie").concat("s")].map((form) => [form, word])),
);

/** Tokenizes and stems text into search terms. */
export type ReadTerms = (text: string) => string[];

/** Creates a `ReadTerms` function with an unbounded cache of words. Discard it after one operation. */
export function createTermReader(): ReadTerms {
  const termsByWord = new Map<string, string[]>();
  return (text) => {
    const terms: string[] = [];
    for (const word of text.match(WORD) ?? []) {
      let wordTerms = termsByWord.get(word);
      if (!wordTerms) {
        wordTerms = splitCompoundWord(word).filter(isSearchable).map(toTerm);
        termsByWord.set(word, wordTerms);
      }
      for (const term of wordTerms) terms.push(term);
    }
    return terms;
  };
}

/** The lower-case words of a text, stop words included. */
export function splitWords(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap(splitCompoundWord);
}

export function isSearchable(word: string): boolean {
  return !STOP_WORDS.has(word);
}

export function toTerm(word: string): string {
  return UNSTEMMED_WORDS.get(word) ?? stemmer(IRREGULAR_FORMS.get(word) ?? word);
}

// `listPullRequests` yields three words. `GitHub` yields two words and their compound.
function splitCompoundWord(sourceWord: string): string[] {
  if (PLAIN_WORD.test(sourceWord)) return [sourceWord.toLowerCase()];
  const word = sourceWord
    .slice(0, MAX_WORD_LENGTH)
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+/giu, "")
    .normalize("NFC");
  const parts = word.match(WORD_PART) ?? [];
  if (parts.some((part) => WRITTEN_WITHOUT_SPACES.test(part))) return parts.flatMap(toBigrams);
  const includesCompound = parts.length === 2 || (parts.length === 3 && /\d/.test(word));
  return [...parts, ...(includesCompound ? [word] : [])].map((part) => part.toLowerCase());
}

function toBigrams(part: string): string[] {
  if (!WRITTEN_WITHOUT_SPACES.test(part)) return [part.toLowerCase()];
  const characters = [...part];
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}
