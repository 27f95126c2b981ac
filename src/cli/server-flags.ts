import type { Command } from "commander";
import { type SettingName, settingsCatalog } from "../model/settings.ts";
import type { Settings } from "../server/settings.ts";
import { flagNamed } from "./common/flags.ts";

/** Adds a flag for each setting. Secrets get none, since other users can read a process's arguments. */
export function withSettings(command: Command, names: SettingName[]): Command {
  const secrets: string[] = [];
  for (const name of names) {
    const setting = settingsCatalog[name];
    if ("secret" in setting) secrets.push(`  ${setting.env.padEnd(29)}${setting.about}`);
    else command.option(`${flagNamed(name)} <value>`, `${setting.about} [${setting.env}]`);
  }
  return command.addHelpText("after", `\nFrom the environment only:\n${secrets.join("\n")}`);
}

/** Flags win over the environment. The server's modules load only here and in the commands that need them. */
export async function readSettings(flags: object): Promise<Settings> {
  const { optionsFromEnvironment, parseSettings } = await import("../server/settings.ts");
  return parseSettings({ ...optionsFromEnvironment(process.env), ...flags });
}
