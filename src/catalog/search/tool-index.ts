import { isJsonObject } from "../../runtime/core/json.ts";
import type { ToolDefinition } from "../catalog.ts";
import { getFirstSentence } from "../first-sentence.ts";
import { createTermReader } from "./terms.ts";
import { createToolProfile, type ToolProfile } from "./tool-profile.ts";

// BM25F. The average field lengths are constants, so that catalogs are indexed independently and their scores are
// comparable.
const FIELDS = {
  name: { weight: 3, averageTermCount: 3 },
  title: { weight: 1, averageTermCount: 4 },
  summary: { weight: 2, averageTermCount: 8 },
  details: { weight: 0.5, averageTermCount: 30 },
  arguments: { weight: 0.5, averageTermCount: 12 },
  argumentDescriptions: { weight: 0.4, averageTermCount: 40 },
};
const LENGTH_NORMALIZATION = 0.5;
const MAX_SCHEMA_DEPTH = 6;
const MAX_DESCRIPTION_LENGTH = 300;

type Field = keyof typeof FIELDS;

export interface ToolIndex {
  /** For each term, the indexes of the tools that contain it, and its field-weighted frequency in each. */
  postings: Map<string, { toolIndexes: number[]; frequencies: number[] }>;
  profiles: ToolProfile[];
}

const indexes = new WeakMap<readonly ToolDefinition[], ToolIndex>();

/** Returns the inverted index of `tools`, which is cached by array identity. */
export function indexTools(tools: readonly ToolDefinition[]): ToolIndex {
  return indexes.getOrInsertComputed(tools, buildIndex);
}

function buildIndex(tools: readonly ToolDefinition[]): ToolIndex {
  const readTerms = createTermReader();
  const postings: ToolIndex["postings"] = new Map();
  const profiles: ToolProfile[] = [];
  tools.forEach((tool, toolIndex) => {
    const fields = extractFields(tool);
    const nameTerms = readTerms(fields.name);
    const summaryTerms = readTerms(fields.summary);
    profiles.push(createToolProfile(fields.name, [...new Set(nameTerms)], [...new Set(summaryTerms)]));
    for (const [field, text] of Object.entries(fields)) {
      const { weight, averageTermCount } = FIELDS[field as Field];
      const terms = field === "name" ? nameTerms : field === "summary" ? summaryTerms : readTerms(text);
      const termFrequency =
        weight /
        (1 -
          LENGTH_NORMALIZATION +
          (LENGTH_NORMALIZATION * Math.max(terms.length, averageTermCount / 2)) / averageTermCount);
      for (const term of terms) {
        const posting = postings.get(term);
        if (!posting) postings.set(term, { toolIndexes: [toolIndex], frequencies: [termFrequency] });
        else if (posting.toolIndexes.at(-1) === toolIndex)
          (posting.frequencies[posting.toolIndexes.length - 1] as number) += termFrequency;
        else {
          posting.toolIndexes.push(toolIndex);
          posting.frequencies.push(termFrequency);
        }
      }
    }
  });
  return { postings, profiles };
}

function extractFields({ name, title, description, annotations, inputSchema }: ToolDefinition): Record<Field, string> {
  const text = typeof description === "string" ? description.trimStart() : "";
  const summary = getFirstSentence(text);
  const names = new Set<string>();
  const descriptions: string[] = [];

  function visitSchema(schema: unknown, depth: number): void {
    if (!isJsonObject(schema) || depth > MAX_SCHEMA_DEPTH) return;
    const {
      properties,
      $defs,
      definitions,
      items,
      anyOf,
      oneOf,
      allOf,
      enum: values,
      description: schemaDescription,
    } = schema;
    // Descriptions of nested properties are most of a large catalog's text, and rarely identify the tool.
    if (typeof schemaDescription === "string" && depth <= 2)
      descriptions.push(schemaDescription.slice(0, MAX_DESCRIPTION_LENGTH));
    if (Array.isArray(values)) for (const value of values) if (typeof value === "string") names.add(value);
    for (const members of [properties, $defs, definitions]) {
      if (!isJsonObject(members)) continue;
      for (const key in members) {
        names.add(key);
        visitSchema(members[key], depth + 1);
      }
    }
    visitSchema(items, depth + 1);
    for (const list of [anyOf, oneOf, allOf])
      if (Array.isArray(list)) for (const child of list) visitSchema(child, depth + 1);
  }
  visitSchema(inputSchema, 0);

  return {
    name,
    title: String(title ?? annotations?.title ?? ""),
    summary,
    details: text.slice(summary.length),
    arguments: [...names].join(" "),
    argumentDescriptions: descriptions.join(" "),
  };
}
