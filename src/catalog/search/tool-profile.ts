import { splitWords, toTerm } from "./terms.ts";

// Each bonus is the fraction by which it raises a tool's score.
const BONUSES = { nameCoverage: 0.3, summaryCoverage: 1, exactWords: 0.4, completeName: 0.1, wordOrder: 0.07 };
// A read tool is penalized less, because it is often the first step of a write.
const MISMATCH_FACTORS = { readTool: 0.75, writeTool: 0.6, similarWrite: 0.85, uncertain: 0.9, singleItem: 0.9 };
// Added to a summary's term count, so that one match does not cover most of a very short summary.
const PRIOR_SUMMARY_TERM_COUNT = 2;

const PLURAL = /..[^isu]s$/;
const PREPOSITIONS = new Set("of in for on from to by with at".split(" "));

// "post" is omitted, because in a name it is often an HTTP method or a noun.
const OPERATIONS_BY_VERB = new Map(
  Object.entries({
    read: "get list read show search find fetch retrieve describe view query check lookup look see display browse inspect",
    create: "create add insert new append generate make register",
    update: "update edit modify set replace rename change move switch alter toggle patch",
    delete: "delete remove drop clear destroy erase purge uninstall revoke archive trash",
    stop: "stop cancel terminate abort kill disable deactivate pause",
    write: "start write upload send save apply restart reset enable activate",
  }).flatMap(([operation, verbs]) => verbs.split(" ").map((verb) => [toTerm(verb), operation])),
);

/** What a tool's name and summary say that it does. */
export interface ToolProfile {
  /** The distinct stemmed terms of the name, in order. */
  nameTerms: string[];
  /** The words of the name as they are written, which distinguish `get_project` from `get_projects`. */
  nameWords: string[];
  summaryTerms: string[];
  /** The first term of the name, or else of the start of the summary, that is a common verb. */
  verb: string | undefined;
  isPlural: boolean;
}

/** What a query implies about the tool that it describes. */
export interface QueryProfile {
  words: ReadonlySet<string>;
  isPlural: boolean;
  /** The weight of each term of the query, and of each term of their variants. */
  termWeights: ReadonlyMap<string, number>;
  /** The terms of the first word after any server name, which is the verb of a command, and of its variants. */
  leadingTerms: readonly string[];
  /** For each term of the query, the term after it. */
  nextTerms: ReadonlyMap<string, string | undefined>;
  operation: string | undefined;
}

export function createToolProfile(name: string, nameTerms: string[], summaryTerms: string[]): ToolProfile {
  const nameWords = splitWords(name);
  const isVerb = (term: string): boolean => OPERATIONS_BY_VERB.has(term);
  const verb = nameTerms.find(isVerb) ?? summaryTerms.slice(0, 2).find(isVerb);
  const isPlural = verb === "list" || verb === "search" || hasPluralObject(nameWords);
  return { nameTerms, nameWords, summaryTerms, verb, isPlural };
}

/** Whether a plural precedes the first preposition, as in "commits of a branch" but not "size of files". */
export function hasPluralObject(words: readonly string[]): boolean {
  return PLURAL.test(words.find((word) => PLURAL.test(word) || PREPOSITIONS.has(word)) ?? "");
}

/** The operation of a query's first word or else of its synonyms, which follow it in `leadingTerms`. */
export function inferOperation(leadingTerms: readonly string[]): string | undefined {
  const operations = leadingTerms.map((term) => OPERATIONS_BY_VERB.get(term));
  if (operations[0]) return operations[0];
  const candidates = [...new Set(operations)].filter((operation) => operation !== undefined);
  if (candidates.length <= 1) return candidates[0];
  return candidates.includes("read") ? undefined : "write";
}

/** The factor by which a tool's profile changes its score. */
export function getProfileFactor(tool: ToolProfile, serverTerms: ReadonlySet<string>, query: QueryProfile): number {
  return getNameFactor(tool, serverTerms, query) * getSummaryFactor(tool, query) * getVerbFactor(tool, query);
}

// For the query "get issue", `get_issue` ranks above `get_issue_comments`, because the query covers its entire name.
function getNameFactor(tool: ToolProfile, serverTerms: ReadonlySet<string>, query: QueryProfile): number {
  let termCount = 0;
  let bonus = 0;
  let hasQueryOrder = false;
  let isComplete = true;
  let expectedTerm: string | undefined;
  for (const term of tool.nameTerms) {
    if (serverTerms.has(term)) continue;
    termCount++;
    bonus += BONUSES.nameCoverage * (query.termWeights.get(term) ?? 0);
    isComplete &&= query.termWeights.has(term) || OPERATIONS_BY_VERB.has(term);
    hasQueryOrder ||= term === expectedTerm;
    expectedTerm = query.nextTerms.get(term);
  }
  for (const word of tool.nameWords) if (query.words.has(word)) bonus += BONUSES.exactWords;
  return (
    (1 + bonus / (termCount || 1)) *
    (hasQueryOrder ? 1 + BONUSES.wordOrder : 1) *
    (isComplete ? 1 + BONUSES.completeName : 1)
  );
}

function getSummaryFactor({ summaryTerms }: ToolProfile, { termWeights }: QueryProfile): number {
  let matchedWeight = 0;
  for (const term of summaryTerms) matchedWeight += termWeights.get(term) ?? 0;
  return 1 + (BONUSES.summaryCoverage * matchedWeight) / (summaryTerms.length + PRIOR_SUMMARY_TERM_COUNT);
}

function getVerbFactor({ verb, isPlural }: ToolProfile, query: QueryProfile): number {
  if (verb === undefined) return 1;
  const operation = OPERATIONS_BY_VERB.get(verb);
  // A query without a verb usually asks for a read.
  if (operation === (query.operation ?? "read"))
    return operation === "read" && query.isPlural && !isPlural ? MISMATCH_FACTORS.singleItem : 1;
  if (query.operation === undefined) return query.termWeights.get(verb) === 1 ? 1 : MISMATCH_FACTORS.uncertain;
  if (query.leadingTerms.includes(verb)) return 1;
  // An operation that is inferred from synonyms is uncertain: "build" is a noun in "build artifacts".
  const isExplicit = OPERATIONS_BY_VERB.has(query.leadingTerms[0] ?? "");
  if (operation === "read") return isExplicit ? MISMATCH_FACTORS.readTool : MISMATCH_FACTORS.uncertain;
  const operations = [operation, query.operation];
  const isSimilar = operations.includes("write") && (operations.includes("create") || operations.includes("update"));
  return isSimilar ? MISMATCH_FACTORS.similarWrite : MISMATCH_FACTORS.writeTool;
}
