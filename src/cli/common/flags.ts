import { InvalidArgumentError, Option } from "commander";
import type { TicketState } from "../../client/index.ts";

/** Every command has --key and --timeout-ms for its own calls, so a ticket's go by other names. */
const renamed: Record<string, string> = { key: "ticketKey", timeoutMs: "ticketTimeoutMs", tags: "tag" };

/** The property that holds the value of the flag for one of the API's arguments. */
export const optionFor = (argument: string): string => renamed[argument] ?? argument;

/** Gives `--run-at` for `runAt`. */
export function flagNamed(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function integer(text: string): number {
  if (!/^-?\d{1,10}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function positive(text: string): number {
  const value = integer(text);
  if (value < 1) throw new InvalidArgumentError("It must be 1 or more.");
  return value;
}

/** A parser for one of the API's enum values, in any case. */
export function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((each) => each === text.toUpperCase());
    if (!choice) throw new InvalidArgumentError(`It must be one of ${choices.join(", ").toLowerCase()}.`);
    return choice;
  };
}

export function commaList<Item>(parse: (text: string) => Item): (text: string, earlier?: Item[]) => Item[] {
  return (text, earlier = []) => [...earlier, ...text.split(",").map((each) => parse(each.trim()))];
}

export function queueOption(): Option {
  return new Option("-q, --queue <name>", "the queue").default("default");
}

export function stateOption(states: readonly TicketState[]): Option {
  return new Option("-s, --state <state>", states.join(", ").toLowerCase()).argParser(oneOf(states));
}
