import { checkIdentifier, checkRange, checkWait, type Maybe } from "../../model/checks.ts";
import { limits } from "../../model/limits.ts";

export interface TakeOptions {
  queue: string;
  band?: Maybe<string>;
  limit: number;
  waitMs: number;
}

export interface Taken<Item> {
  /** In the order of service: the first call gets the first `limit` of them, and so on. */
  items: Item[];
  /** The statement stopped at the byte limit, so the line may not be empty. */
  cutShort: boolean;
  /** Each band's standing in the weighted round robin, or null when the queue has no bands to share. */
  credits: number[] | null;
  /** When a rate limit will allow another ticket. */
  retryInMs: number | null;
}

export interface TakeRequest<Call> {
  queue: string;
  band: string | null;
  calls: Call[];
  credits: number[] | null;
}

export type Take<Call, Item> = (request: TakeRequest<Call>) => Promise<Taken<Item>>;

export function checkTake({ queue, band, limit, waitMs }: TakeOptions): void {
  checkIdentifier("queue", queue);
  checkIdentifier("band", band);
  checkRange("limit", limit, 1, limits.listItems);
  checkWait(waitMs);
}
