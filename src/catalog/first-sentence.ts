/** The first sentence of `description`. A period in an abbreviation does not end a sentence. */
export function getFirstSentence(description: string): string {
  const text = description.trimStart().slice(0, 1000);
  const endIndex = text.search(/(?<!\b(?:e\.g|i\.e|etc|vs))[.!?](?=\s|$)|[。！？]|\n\s*(?:[\n\dA-Z<#*-]|$)/);
  return endIndex === -1 ? text : text.slice(0, endIndex);
}
