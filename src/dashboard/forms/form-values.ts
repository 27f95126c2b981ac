import { badInput } from "../../model/errors.ts";
import { parseExactly } from "../../model/exact-json.ts";
import { jsonText } from "../../model/json-text.ts";
import type { RateLimit } from "../../model/queue.ts";
import { messageOf } from "../format.ts";

/** What a form held when it was sent. Each method reads one kind of field, and gives undefined for an empty one. */
export class FormValues {
  readonly #data: FormData;

  /** It also keeps the browser from sending the form. */
  constructor(event: Event) {
    event.preventDefault();
    this.#data = new FormData(event.currentTarget as HTMLFormElement);
  }

  text(name: string): string | undefined {
    return String(this.#data.get(name) ?? "").trim() || undefined;
  }

  required(name: string): string {
    return this.text(name) ?? missing(name);
  }

  /** The values of the ticked boxes that have this name. */
  all(name: string): string[] {
    return this.#data.getAll(name).map(String);
  }

  whole(name: string): number | undefined {
    const text = this.text(name);
    if (text !== undefined && !/^[-−]?\d{1,15}$/.test(text)) throw badInput(name, "must be a whole number");
    return text === undefined ? undefined : Number(text.replace("−", "-"));
  }

  list(name: string): string[] | undefined {
    const items = this.text(name)
      ?.split(",")
      .map((item) => item.trim());
    return items?.filter((item) => item !== "");
  }

  durationMs(name: string): number | undefined {
    const text = this.text(name);
    if (text !== undefined && !/^\d{1,12}(\.\d+)?$/.test(text))
      throw badInput(name, "must be a number, such as 30 or 1.5");
    return text === undefined ? undefined : Math.round(Number(text) * Number(this.text(`${name} unit`)));
  }

  rate(name: string): RateLimit | undefined {
    const count = this.whole(`${name}.count`);
    if (count === undefined) return undefined;
    return { count, perMs: this.durationMs(`${name}.perMs`) ?? missing(`${name}.perMs`) };
  }

  json(name: string): unknown {
    const text = this.text(name);
    let value: unknown;
    try {
      value = text === undefined ? undefined : parseExactly(text);
    } catch (error) {
      throw badInput(name, `is not JSON: ${messageOf(error)}`);
    }
    jsonText(name, value);
    return value;
  }
}

export function missing(name: string): never {
  throw badInput(name, "must be filled in");
}
