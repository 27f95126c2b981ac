/** Where a value is among a call's arguments, such as ["inputs", 3, "name"]. */
export type InputPath = readonly (string | number)[];

/** Gives `inputs[3].name`. */
export function formatPath(path: InputPath): string {
  return path
    .map((step, index) => (typeof step === "number" ? `[${step}]` : index > 0 ? `.${step}` : step))
    .join("");
}

/** Takes a path as it is, or as `formatPath` writes it. */
export function toPath(field: string | InputPath): InputPath {
  if (typeof field !== "string") return field;
  return [...field.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([name, index]) => (index ? Number(index) : name));
}
