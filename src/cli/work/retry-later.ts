import { RetryLater } from "../../client/node.ts";

/** What a program asks for when it exits with the code of --retry-later. Its output is `MS`, `MS group` or `MS queue`. */
export function retryLaterOf(output: Buffer): Error {
  const [, delayMs, scope] =
    /^(\d{1,10})(?:\s+(group|queue))?$/i.exec(output.toString("utf8", 0, 100).trim()) ?? [];
  if (!delayMs)
    return new Error(
      'To be tried later, print milliseconds and nothing else, or follow them with "group" or "queue".',
    );
  return new RetryLater(Number(delayMs), {
    pause: scope ? (scope.toUpperCase() as "GROUP" | "QUEUE") : undefined,
  });
}
