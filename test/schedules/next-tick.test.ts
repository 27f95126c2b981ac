import { expect, test } from "vitest";
import { nextTick } from "../../src/model/next-tick.ts";
import { checkTiming } from "../../src/queue/schedules/cron.ts";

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

// March 2027 starts on a Monday.
test.for<[string, number[]]>([
  ["0 0 1-7 * */7", [7]],
  ["0 0 0 1-7 * */7", [7]],
  ["0 0 */10 * MON", [1]],
  ["0 0 1-3 * SUN", [1, 2, 3, 7, 14, 21, 28]],
  ["0 0 * * SUN", [7, 14, 21, 28]],
  ["0 0 5 * *", [5]],
  ["0 0 5 * ?", [5]],
  ["0 0 5/10 * *", [5, 15, 25]],
])("%s has the days that crontab(5) gives it", ([cron, days]) => {
  const march = ticks(cron, "UTC", Date.parse("2027-02-28T12:00Z"), Date.parse("2027-03-31T12:00Z"));
  expect(march.map((tick) => new Date(tick).getUTCDate())).toEqual(days);
});

test("0/15 is every quarter of an hour", () => {
  expect(ticks("0/15 * * * *", "UTC", 0, hourMs)).toEqual(ticks("*/15 * * * *", "UTC", 0, hourMs));
});

test.each([
  ["BST", "Europe/London"],
  ["est", "America/New_York"],
  ["PDT", "America/Los_Angeles"],
  ["IST", "Asia/Kolkata"],
  ["CTT", "Europe/Paris"],
])("the time zone %s is refused, with %s to use", (timezone, advice) => {
  expect(() => checkTiming({ cron: "@daily", timezone })).toThrow(new RegExp(`ambiguous.*${advice}`));
});

test.each(["UTC", "GMT", "CET", "Japan", "EST5EDT", "Europe/London"])(
  "the time zone %s is accepted",
  (timezone) => {
    expect(() => checkTiming({ cron: "@daily", timezone })).not.toThrow();
  },
);
