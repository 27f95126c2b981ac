import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** A Node process that prints JSON lines, and can be killed, frozen and started again. */
export class Actor {
  /** Exits that nobody asked for. */
  readonly crashes: string[] = [];
  /** What it is next started with. */
  args: string[];
  readonly #env: Record<string, string>;
  readonly #onLine: (line: string) => void;
  #child: ChildProcess | undefined;

  constructor(args: string[], env: Record<string, string>, onLine: (line: string) => void) {
    this.args = args;
    this.#env = env;
    this.#onLine = onLine;
  }

  /** Returns once it has printed "listening". */
  async start(): Promise<void> {
    const child = spawn(process.execPath, this.args, {
      env: { PATH: process.env.PATH, ...this.#env },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#child = child;
    await new Promise<void>((resolve, reject) => {
      createInterface(child.stdout).on("line", (line) =>
        line.includes('"listening"') ? resolve() : this.#onLine(line),
      );
      child.once("exit", (code, signal) => {
        if (this.#child === child) this.crashes.push(`${this.args.at(-1)} ended with ${code ?? signal}`);
        reject(new Error(`${this.args.join(" ")} did not start.`));
      });
    });
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill(signal)) await once(child, "close");
  }
}
