import { expect, test } from "vitest";
import { nextTick } from "../../src/queue/schedules/cron.ts";

const hourMs = 3_600_000;

function ticks(cron: string, timezone: string, from: number, until: number): number[] {
  const next = nextTick({ cron, timezone }, from)!.getTime();
  expect(next).toBeGreaterThan(from);
  return next > until ? [] : [next, ...ticks(cron, timezone, next, until)];
}

// The moment when the clocks change, a daily time that is skipped or repeated, and its one tick.
const changes = [
  ["America/New_York", "2027-03-14T07:00Z", "30 2 * * *", "2027-03-14T07:00Z"],
  ["America/New_York", "2027-11-07T06:00Z", "30 1 * * *", "2027-11-07T05:30Z"],
  ["Europe/Paris", "2027-03-28T01:00Z", "30 2 * * *", "2027-03-28T01:00Z"],
  ["Europe/Paris", "2027-10-31T01:00Z", "30 2 * * *", "2027-10-31T00:30Z"],
  ["Australia/Lord_Howe", "2027-04-03T15:00Z", "45 1 * * *", "2027-04-03T14:45Z"],
  ["America/Santiago", "2027-09-05T04:00Z", "0 0 * * *", "2027-09-05T04:00Z"],
];

test.each(changes)("in %s around %s, %s ticks once, whenever it is asked", (timezone, at, cron, only) => {
  const [change, tick] = [Date.parse(at), Date.parse(only)];
  for (let from = change - 2 * hourMs; from < change + 2 * hourMs; from += hourMs / 12) {
    for (const moment of [from - 1, from, from + 1])
      expect(ticks(cron, timezone, moment, change + 12 * hourMs)).toEqual(moment < tick ? [tick] : []);
  }
});

test.each(changes)("in %s around %s, a frequent schedule keeps its pace", (timezone, at) => {
  const from = Date.parse(at) - 2 * hourMs;
  const quarters = Array.from({ length: 16 }, (_, n) => from + ((n + 1) * hourMs) / 4);
  expect(ticks("*/15 * * * *", timezone, from, from + 4 * hourMs)).toEqual(quarters);
});
