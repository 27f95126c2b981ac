import { type Logger, type LoggerOptions, pino } from "pino";

/** pino's own stream throws on a full disk, and retries a closed pipe for ever at exit. The console does neither. */
export function consoleLog(method: "log" | "error", options: LoggerOptions): Logger {
  return pino(options, { write: (line) => console[method](line.trimEnd()) });
}
