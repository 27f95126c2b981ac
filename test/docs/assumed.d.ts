// The names that the docs' TypeScript blocks take for granted.
import type { Kysely } from "kysely";
import type pg from "pg";
import type * as ticketq from "ticketq";
import type * as ticketqClient from "ticketq/client";
import type * as zod from "zod";

type Task<Payload, Result> = ReturnType<
  typeof ticketq.defineTask<zod.ZodType<Payload, Payload>, zod.ZodType<Result, Result>>
>;

declare global {
  const client: ticketq.Client;
  const createClient: typeof ticketqClient.createClient;
  const PermanentError: typeof ticketq.PermanentError;
  const RetryLater: typeof ticketq.RetryLater;
  const z: typeof zod.z;
  const countWords: Task<{ text: string }, { words: number }>;
  const translate: Task<string, string>;

  const pool: pg.Pool;
  const db: Kysely<{ ledger: { orderId: number } }>;
  const auth: { getAccessToken(): Promise<string> };
  const warehouse: {
    insert(rows: Row[], options: { signal: AbortSignal }): Promise<{ id: string; problem?: string }[]>;
  };
  const id: string;
  const queue: string;
  const url: string;
  const gatewayUrl: string;
  const savedCursor: string;
  const day: number;
  const payload: object;
  type Row = object;

  function fromKysely(trx: Pick<Kysely<unknown>, "executeQuery">): ticketq.Transaction;
  function callTranslator(text: string, signal: AbortSignal): Promise<string>;
  function makeThumbnail(image: unknown): Promise<unknown>;
  function save(cursor: string): void;
  function split(document: string): string[];
  function read(page: string): string;
  function merge(texts: string[]): string;
}
