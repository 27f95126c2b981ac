import { hash } from "node:crypto";
import { type ASTNode, type ExecutionResult, Kind, print, visit } from "graphql";
import { LRUCache } from "lru-cache";
import type { Grant } from "../../model/access.ts";
import { limits } from "../../model/limits.ts";
import { linkFields } from "../access/access-rules.ts";
import type { Operation } from "./prepare.ts";
import type { Variables } from "./runner.ts";

/** A subscription's result as JSON, which any number of subscribers may be sent. */
export class SerializedResult implements ExecutionResult {
  declare readonly data?: undefined;
  readonly text: string;
  #bytes: Buffer | undefined;

  constructor(result: ExecutionResult) {
    this.text = JSON.stringify(result);
  }

  get bytes(): Buffer {
    this.#bytes ??= Buffer.from(this.text);
    return this.#bytes;
  }

  /** Yoga calls this in place of JSON.stringify. */
  readonly stringify = (): string => this.text;
}

/** The same text for subscriptions that select the same fields, whatever cursor each started from. */
export function selectionOf(
  { document, definition }: Operation,
  variables: Variables,
  { queues, groups }: Grant,
): string {
  const values: unknown[] = [];
  const fragments = document.definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  const texts = [definition.selectionSet, ...fragments].map((part: ASTNode) =>
    print(
      visit(part, {
        Argument: ({ name }) => (name.value === "after" ? null : undefined),
        Field({ name }) {
          if (linkFields.includes(name.value)) values.push([queues, groups]);
        },
        Variable({ name }) {
          const declared = definition.variableDefinitions?.find(
            ({ variable }) => variable.name.value === name.value,
          );
          const given = variables?.[name.value];
          values.push(given === undefined && declared?.defaultValue ? print(declared.defaultValue) : [given]);
        },
      }),
    ),
  );
  return hash("sha256", JSON.stringify([texts, values]), "base64");
}

interface Entry {
  result: SerializedResult | Promise<SerializedResult>;
  startedAt: number;
}

/** Works out and serialises an event's result once, for all the subscribers who select the same of it. */
export class SharedResults {
  // A result may hold the ticket as it is now, so it is good only for a moment.
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: limits.answerBytes,
    ttl: 1000,
    ttlResolution: 0,
  });

  /** A result from before `since`, when the subscriber came, is not used: it may predate what that subscriber did. */
  get(key: string, since: number, run: () => ExecutionResult | Promise<ExecutionResult>): Entry["result"] {
    const known = this.#entries.get(key);
    if (known && known.startedAt >= since) return known.result;

    const startedAt = performance.now();
    const keep = (result: Entry["result"], length: number): void => {
      // An entry's own overhead counts too, which bounds how many small ones there are.
      this.#entries.set(key, { result, startedAt }, { size: length + 500 });
    };
    const serialize = (result: ExecutionResult): SerializedResult => {
      const serialized = new SerializedResult(result);
      if (result.errors) this.#entries.delete(key);
      else keep(serialized, serialized.text.length);
      return serialized;
    };
    const result = run();
    if (!(result instanceof Promise)) return serialize(result);
    const pending = result.then(serialize);
    keep(pending, 0);
    return pending;
  }
}
