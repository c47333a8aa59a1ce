const MAX_SUGGESTIONS = 3;
const MAX_COMPARED_LENGTH = 128;

/** Formats a sentence that suggests the `names` most similar to `requestedName`, or "" if none is similar. */
export function formatSuggestions(requestedName: string, names: readonly string[]): string {
  const normalizeName = (name: string): string =>
    name
      .slice(0, MAX_COMPARED_LENGTH)
      .toLowerCase()
      .replace(/[-_. ]/g, "");
  const target = normalizeName(requestedName);
  const similarNames = names
    .map((name) => ({ name, distance: computeEditDistance(target, normalizeName(name)) }))
    .filter(
      ({ name, distance }) =>
        distance <= Math.max(2, target.length / 3) || (target.length > 2 && normalizeName(name).includes(target)),
    )
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_SUGGESTIONS);
  return similarNames.length > 0 ? ` Did you mean ${similarNames.map(({ name }) => `"${name}"`).join(" or ")}?` : "";
}

function computeEditDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const nextRow = [i + 1];
    for (let j = 0; j < b.length; j++) {
      nextRow.push(
        Math.min((nextRow[j] as number) + 1, (row[j + 1] as number) + 1, (row[j] as number) + Number(a[i] !== b[j])),
      );
    }
    row = nextRow;
  }
  return row[b.length] as number;
}
