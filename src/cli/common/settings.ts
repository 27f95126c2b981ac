import { type Command, InvalidArgumentError } from "commander";
import { enumName, type RateLimit } from "../../model/queue.ts";
import { commaList, flagNamed, optionFor } from "./flags.ts";
import { printTable } from "./output.ts";

// What the commands that show and change the settings of a queue, or of a group, have in common.

/** By the API's name of each setting: what its value is called, what it means, and how it is read. */
export type SettingFlags<Settings> = {
  [Name in keyof Settings]?: [value: string, about: string, parse: (text: string) => Settings[Name]];
};

const flagOf = (setting: string): string => flagNamed(optionFor(setting));

export function rateLimit(text: string): RateLimit {
  const [, count, perMs] = /^(\d{1,10})\/(\d{1,10})$/.exec(text) ?? [];
  if (!perMs) throw new InvalidArgumentError("It must be a count and milliseconds, such as 100/60000.");
  return { count: Number(count), perMs: Number(perMs) };
}

export function trueOrFalse(text: string): boolean {
  if (text !== "true" && text !== "false") throw new InvalidArgumentError("It must be true or false.");
  return text === "true";
}

/** Adds a flag for each setting, and `--reset`, whose value becomes the API's names of the settings that it lists. */
export function withSettingFlags<Settings>(command: Command, settings: SettingFlags<Settings>): Command {
  const names = Object.keys(settings) as (keyof Settings & string)[];
  for (const name of names) {
    const [value, about, parse] = settings[name] ?? [];
    if (parse) command.option(`${flagOf(name)} <${value}>`, about ?? "", parse);
  }
  const resettable = (text: string): string => {
    const name = names.find((each) => flagOf(each) === `--${text}`);
    if (name) return enumName(name);
    throw new InvalidArgumentError(
      `It must be some of ${names.map((each) => flagOf(each).slice(2)).join(", ")}.`,
    );
  };
  return command.option(
    "--reset <settings>",
    "put these back to their defaults, with commas between",
    commaList(resettable),
  );
}

/** The settings that were given, or undefined if the command was not asked to change anything. */
export function changeOf<Settings>(
  flags: { reset?: string[] },
  settings: SettingFlags<Settings>,
): Settings | undefined {
  const values = new Map<string, unknown>(Object.entries(flags));
  const given = Object.keys(settings)
    .filter((name) => values.has(optionFor(name)))
    .map((name) => [name, values.get(optionFor(name))]);
  return given.length > 0 || flags.reset ? (Object.fromEntries(given) as Settings) : undefined;
}

/** Prints a line for each value, named as its flag is. */
export function printValues(values: object): Promise<void> {
  const textOf = (value: unknown): string => {
    if (value === null) return "none";
    if (typeof value !== "object") return String(value);
    if ("size" in value && "maxPriority" in value) return `${value.size}/${value.maxPriority}`;
    return "count" in value && "perMs" in value ? `${value.count}/${value.perMs}` : JSON.stringify(value);
  };
  return printTable(Object.entries(values).map(([name, value]) => [flagOf(name).slice(2), textOf(value)]));
}
