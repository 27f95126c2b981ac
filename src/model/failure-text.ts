import { limits } from "./limits.ts";

// A worker must always be able to say what went wrong, so these texts are cut and mended, and never refused.

const storable = (text: string): string => text.replaceAll("\0", "\ufffd").toWellFormed();

export function storableMessage(message: string): string {
  return storable(message.slice(0, limits.failureLength));
}

export function storableLogLine(line: string): string {
  return storable(line.slice(0, limits.logLineLength));
}

export function storableDetail(detail: string): string {
  const text = storable(detail.slice(0, limits.detailBytes));
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(limits.detailBytes)).read);
}
