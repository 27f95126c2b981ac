import { storableDetail, storableMessage } from "../../model/failure-text.ts";

export interface Description {
  /** What went wrong, with its causes, on as few lines as the errors themselves have. */
  message: string;
  /** The stack of each error involved, if any has one. */
  detail: string | undefined;
}

/** An error from another realm, such as a `vm` context or Jest's, is no instance of this realm's Error. */
interface ErrorLike {
  message: string;
  name?: unknown;
  code?: unknown;
  stack?: unknown;
  cause?: unknown;
  errors?: unknown;
}

const maxErrors = 20;

function isErrorLike(value: unknown): value is ErrorLike {
  return (
    typeof value === "object" && value !== null && "message" in value && typeof value.message === "string"
  );
}

function textOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  const json = JSON.stringify(value);
  // Many built-in objects, such as a Response, have no properties of their own to show.
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (json !== "{}" || kind === "Object") return json;
  return "status" in value ? `${kind} with status ${value.status}` : kind;
}

/** Says what a handler threw, whatever it is. */
export function describeThrown(thrown: unknown): Description {
  const seen = new Set<unknown>();
  const stacks: string[] = [];

  function describe(value: unknown, heading: string): string {
    if (!isErrorLike(value)) return textOf(value);
    if (seen.has(value) || seen.size === maxErrors) return "";
    seen.add(value);
    if (typeof value.stack === "string" && value.stack) stacks.push(heading + value.stack);
    const parts = Array.isArray(value.errors)
      ? value.errors.slice(0, maxErrors).map((part) => describe(part, "One of its errors: "))
      : [];
    // The cause of a refused call is the server's list of errors, which says nothing more.
    const isRefusal = value.name === "TicketqError" && Array.isArray(value.cause);
    const cause = value.cause == null || isRefusal ? "" : describe(value.cause, "Caused by: ");
    // An error often quotes its cause already.
    const news = [...parts, cause].filter((text) => !value.message.includes(text)).join("; ");
    return [value.message, news].filter(Boolean).join(": ") || String(value.code ?? value.name ?? "");
  }

  let message: string;
  try {
    message = describe(thrown, "");
  } catch {
    // A cause that cannot be described must not hide the error itself.
    message = stacks[0]?.split("\n", 1)[0] ?? "";
  }
  return {
    message: storableMessage(message || "The handler threw a value that has no text."),
    detail: storableDetail(stacks.join("\n")) || undefined,
  };
}
