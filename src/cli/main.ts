#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { migrateCommand } from "./migrate.ts";
import { serveCommand } from "./serve.ts";

const { version, description }: { version: string; description: string } = createRequire(import.meta.url)(
  "../../package.json",
);

const program = new Command("ticketq").description(description).version(version);
program.addCommand(serveCommand()).addCommand(migrateCommand());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`ticketq: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
