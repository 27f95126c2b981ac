import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { cancelCommand } from "./cancel.ts";
import { messageOf, note } from "./common/output.ts";
import { createCommand } from "./create.ts";
import { drainCommand } from "./drain.ts";
import { failuresCommand } from "./failures.ts";
import { frontCommand } from "./front.ts";
import { groupCommand } from "./group.ts";
import { keysCommand } from "./keys.ts";
import { listCommand } from "./list.ts";
import { logsCommand } from "./logs.ts";
import { migrateCommand } from "./migrate.ts";
import { pauseCommand, resumeCommand } from "./pause.ts";
import { purgeCommand } from "./purge.ts";
import { queueCommand } from "./queue.ts";
import { reprioritizeCommand } from "./reprioritize.ts";
import { requeueCommand } from "./requeue.ts";
import { rescheduleCommand } from "./reschedule.ts";
import { schedulesCommand } from "./schedules.ts";
import { searchCommand } from "./search.ts";
import { serveCommand } from "./serve.ts";
import { showCommand } from "./show.ts";
import { signalCommand } from "./signal.ts";
import { statsCommand } from "./stats.ts";
import { updateCommand } from "./update.ts";
import { watchCommand } from "./watch.ts";
import { workCommand } from "./work.ts";
import { workersCommand } from "./workers.ts";

const { version, description }: { version: string; description: string } = createRequire(import.meta.url)(
  "../../package.json",
);

const program = new Command("ticketq").description(description).version(version);
program.addHelpText("after", "\nExit codes: 0 done, 1 failed, 2 wrong usage, 141 the output was closed.");
for (const command of [
  serveCommand,
  migrateCommand,
  createCommand,
  listCommand,
  searchCommand,
  showCommand,
  logsCommand,
  drainCommand,
  workCommand,
  watchCommand,
  statsCommand,
  failuresCommand,
  workersCommand,
  cancelCommand,
  requeueCommand,
  purgeCommand,
  reprioritizeCommand,
  rescheduleCommand,
  frontCommand,
  updateCommand,
  signalCommand,
  pauseCommand,
  resumeCommand,
  queueCommand,
  groupCommand,
  schedulesCommand,
  keysCommand,
]) {
  program.addCommand(command());
}
throwInsteadOfExiting(program);

// A failed write is reported to its writer, which may have tickets to account for before the process ends.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof Error && "code" in error && error.code === "EPIPE") {
    // A closed pipe ends the command without a message, as SIGPIPE would.
    process.exitCode = 141;
  } else {
    for (const line of `ticketq: ${messageOf(error)}`.split("\n")) note(line);
    process.exitCode = 1;
  }
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}
