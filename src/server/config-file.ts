import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { exactNumber } from "../graphql/numbers.ts";
import { applyDeclarations, parseDeclarations } from "../queue/settings/declare.ts";
import type { Store } from "../queue/store.ts";

/** Reads the YAML file and applies it. Any mistake in it is an error that names the file and the key. */
export async function applyConfigFile(store: Store, path: string): Promise<void> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
    const keepDigits = (_key: unknown, value: unknown): unknown =>
      typeof value === "bigint" ? exactNumber(String(value)) : value;
    await applyDeclarations(
      store,
      parseDeclarations(parse(text, keepDigits, { merge: true, intAsBigInt: true, stringKeys: true })),
    );
  } catch (error) {
    throw new Error(`TICKETQ_CONFIG (${path}): ${error instanceof Error ? error.message : error}`, {
      cause: error,
    });
  }
}
