/**
 * A map of requests in flight. A `Map` whose entries keep changing leaves a chain of obsolete tables, through which V8
 * promotes every deleted value to its old generation. Here they refer only to emptied cells, so keys must be small.
 */
export class InFlightMap<Key, Value> {
  private readonly cells = new Map<Key, { value: Value | undefined }>();

  get size(): number {
    return this.cells.size;
  }

  get(key: Key): Value | undefined {
    return this.cells.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.cells.set(key, { value });
  }

  /** Removes an entry, and returns its value. */
  take(key: Key): Value | undefined {
    const cell = this.cells.get(key);
    if (!cell) return undefined;
    const { value } = cell;
    cell.value = undefined;
    this.cells.delete(key);
    return value;
  }

  listKeys(): Key[] {
    return [...this.cells.keys()];
  }

  listValues(): Value[] {
    return Array.from(this.cells.values(), ({ value }) => value as Value);
  }
}
