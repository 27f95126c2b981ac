import { readFile } from "node:fs/promises";
import { isScalar, LineCounter, parseDocument, type Scalar, visit } from "yaml";
import type { Log } from "../model/log.ts";
import { exactNumber } from "../model/numbers.ts";
import type { Store } from "../queue/dispatch/store.ts";
import { applyDeclarations, parseDeclarations } from "../queue/queues/declare.ts";

/** Reads the YAML file and applies it. Any mistake in it is an error that names the file and the key. */
export async function applyConfigFile(store: Store, path: string, log: Log): Promise<void> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
    await applyDeclarations(store, parseDeclarations(parseYaml(text)), log);
  } catch (error) {
    throw new Error(`TICKETQ_CONFIG (${path}): ${error instanceof Error ? error.message : error}`, {
      cause: error,
    });
  }
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  // The parser does not end a line at a lone CR, so a comment would swallow the rest of the file.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    merge: true,
    intAsBigInt: true,
    stringKeys: true,
    // The parser's own check takes quadratic time, which is minutes for 100,000 groups. It is made below instead.
    uniqueKeys: false,
    lineCounter,
  });
  // A warning, such as an unknown tag, means that part of the file would be ignored.
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) throw problem;

  const lineOf = ({ range }: Scalar): number => lineCounter.linePos(range?.[0] ?? 0).line;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((item) => item.key).filter(isScalar)) {
        if (seen.has(key.value))
          throw new Error(`Keys must be unique, but ${key.source} is given again at line ${lineOf(key)}.`);
        seen.add(key.value);
      }
    },
    Scalar(_key, node) {
      const { value, source = "" } = node;
      if (typeof value === "bigint") node.value = exactNumber(String(value));
      if (typeof value !== "number") return;
      if (/^[1-9]\d{0,2}\.000$/.test(source))
        throw new Error(`${source} at line ${lineOf(node)} is ambiguous: write ${value} or ${value * 1000}.`);
      if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(source)) node.value = exactNumber(source);
    },
  });
  return document.toJS();
}
