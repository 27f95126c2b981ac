import type { Data } from "./api.ts";
import { command, spawnNode } from "./processes.ts";

/** The command line, aimed at one server. */
export function cliAt(url: string, key = "") {
  const start = (...args: string[]) => spawnNode([command, ...args], { TICKETQ_URL: url, TICKETQ_KEY: key });
  return {
    start,
    run: (...args: string[]) => start(...args).exited,
    feed(input: string | Buffer, ...args: string[]) {
      const { child, exited } = start(...args);
      child.stdin.on("error", () => {}).end(input);
      return exited;
    },
  };
}

export const jsonLines = (text: string): Data[] =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
