import { badInput } from "./errors.ts";

/** The same UUID as ticketq.ticket_uuid: sixteen hex digits of secret, then the insertion id. */
export function formatTicketId(secret: string, insertionId: number): string {
  const tail = insertionId.toString(16).padStart(12, "0");
  return `${secret.slice(0, 8)}-${secret.slice(8, 12)}-${secret.slice(12)}-8000-${tail}`;
}

export function insertionIdOf(ticketId: string): number {
  return Number.parseInt(ticketId.slice(-12), 16);
}

const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export const isTicketId = (text: string): boolean => uuid.test(text);

export function parseTicketId(field: string, text: string): string {
  if (!isTicketId(text)) throw badInput(field, "must be a UUID");
  return text.toLowerCase();
}
