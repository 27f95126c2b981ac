/**
 * A Map for the calls in progress. V8 links each hash table that a Map discards to the next one, entries and
 * all, so every finished call would outlive the young generation. Emptying its box lets it die young.
 */
export class InFlightMap<Key extends string | number, Value extends object> {
  readonly #boxes = new Map<Key, { value: Value | undefined }>();

  get size(): number {
    return this.#boxes.size;
  }

  get(key: Key): Value | undefined {
    return this.#boxes.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.#boxes.set(key, { value });
  }

  delete(key: Key): void {
    const box = this.#boxes.get(key);
    if (box) box.value = undefined;
    this.#boxes.delete(key);
  }

  keys(): Iterable<Key> {
    return this.#boxes.keys();
  }

  *values(): Iterable<Value> {
    for (const { value } of this.#boxes.values()) if (value) yield value;
  }
}
