/**
 * A Map for the calls in progress. When a Map grows, V8 keeps its old hash table reachable, so finished calls would
 * survive until a full garbage collection. Each value is therefore kept in a wrapper that is emptied on deletion.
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
