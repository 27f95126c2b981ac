import { TicketqError } from "../../model/errors.ts";
import { formatPath, type InputPath } from "../../model/input-path.ts";

/** The field that holds the value at this path, or a value that this is a part of, or the first part of that. */
function fieldAt(fields: HTMLInputElement[], path: InputPath): HTMLInputElement | undefined {
  if (path.length === 0) return undefined;
  const name = formatPath(path);
  const isPart = (field: HTMLInputElement): boolean => path.length > 1 && field.name.startsWith(name);
  return (
    fields.find((field) => field.name === name) ?? fields.find(isPart) ?? fieldAt(fields, path.slice(0, -1))
  );
}

/** Puts the focus on the field that an error is about, and gives the error with labels in place of the API's names. */
export function pointAtField(form: HTMLFormElement, error: unknown): unknown {
  if (!(error instanceof TicketqError)) return error;
  const fields = [...form.querySelectorAll<HTMLInputElement>("[data-label]")];
  const path = error.inputPath ?? [];
  // Settings that contradict each other are named without the argument that holds them.
  const field = fieldAt(fields, path) ?? fieldAt(fields, ["settings", ...path]);
  if (!field) return error;
  field.focus();
  const labelOf = (word: string): string => {
    const named = fields.find(({ name }) => name.endsWith(`.${word}`));
    return named ? `“${named.dataset.label}”` : word;
  };
  const { message } = error.at([field.dataset.label ?? ""]);
  return error.with(
    {},
    message.replace(/\b[a-z]+[A-Z]\w+/g, labelOf).replace(/2147483647 ms, which is about /, ""),
  );
}
