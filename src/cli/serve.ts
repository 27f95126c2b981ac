import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { type SettingName, settingsCatalog } from "../model/settings.ts";
import { handleStopSignals } from "./common/interruption.ts";
import { readSettings, withSettings } from "./server-flags.ts";

/** This is less than the thirty seconds after which Kubernetes kills a stopping pod. */
const stopWithinMs = 20_000;

export function serveCommand(): Command {
  const command = new Command("serve")
    .description("run a replica")
    .option("--no-migrate", "do not apply pending migrations first");
  return withSettings(command, Object.keys(settingsCatalog) as SettingName[]).action(serve);
}

async function serve(flags: object): Promise<void> {
  // Until it has started, a replica runs no call, and whatever else it was doing is safe to cut short.
  handleStopSignals(() => process.exit(0));
  // Without this flag, V8 treats batches in flight as long-lived data, and the process uses a quarter more memory.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const settings = await readSettings(flags);
  const { createServer } = await import("../server/create-server.ts");
  const server = await createServer(settings);

  // npm and a terminal may each deliver the same signal, so a second one changes nothing.
  handleStopSignals(() => {
    setTimeout(() => process.exit(1), stopWithinMs).unref();
    void server.close().then(() => process.exit(0));
  });
  if (process.stderr.isTTY) {
    console.error(
      `\n  ticketq is running\n  Dashboard         ${server.dashboardUrl}\n  API and GraphiQL  ${server.url}\n  WebSocket         ${server.url.replace("http", "ws")}\n`,
    );
  }
}
