import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { postgresBindir } from "../support/postgres-cluster.ts";
import { check } from "./check.ts";
import type { Journal, QueueRecord } from "./journal.ts";
import { runChaos } from "./run.ts";

test.skipIf(!postgresBindir())(
  "a short run with one fault of each kind breaks no promise [needs Postgres]",
  { timeout: 300_000 },
  async () => {
    expect(await runChaos({ seed: 7, tickets: 10_000, faults: 12, upgrade: false, report() {} })).toEqual([]);
  },
);

test("its command loads outside the test runner, and checks its flags", () => {
  const { stderr } = spawnSync(process.execPath, ["test/chaos/main.ts", "--seed", "x"], { encoding: "utf8" });
  expect(stderr).toContain("Error: --seed, --tickets and --faults take whole numbers.");
});

describe("the checker", () => {
  function soundJournal(): Journal {
    const events = () =>
      [
        "CREATED a",
        "CREATED b",
        "CLAIMED a",
        "CLAIMED b",
        "COMPLETED a",
        "RETRIED b",
        "CLAIMED b",
        "COMPLETED b",
      ].map((event) => event.split(" "));
    const ticket = { queue: "q", group: "g", state: "COMPLETED" };
    const flow = {
      name: "node",
      state: "COMPLETED",
      fanout: [],
      result: 1,
      dependencies: [],
      children: [],
      steps: {},
    };
    return {
      acknowledged: new Map([
        [1, "a"],
        [2, "b"],
      ]),
      completions: [
        [1, 1, true],
        [2, 1, false],
        [2, 2, true],
      ],
      stored: [
        { ...ticket, id: "a", serial: 1, attempt: 1, result: 1 },
        { ...ticket, id: "b", serial: 2, attempt: 2, result: 2 },
      ],
      flows: {
        acknowledged: ["first", "second"],
        runs: [{ id: "second", step: "s", startedAt: 20 }],
        stored: [
          { ...flow, id: "first", finishedAt: 10 },
          {
            ...flow,
            id: "second",
            finishedAt: 30,
            dependencies: ["first"],
            fanout: [2],
            result: 3,
            children: ["a", "b"],
            steps: { s: 25 },
          },
        ],
      },
      debounced: {
        latest: new Map([["k", 2]]),
        stored: [1, 2].map((version) => ({ id: `v${version}`, key: "k", version, state: "COMPLETED" })),
        events: [
          ["CLAIMED", "v1"],
          ["COMPLETED", "v1"],
          ["CLAIMED", "v2"],
          ["COMPLETED", "v2"],
        ],
      },
      queues: {
        q: {
          limits: { maxSize: 2, concurrency: 2, groupConcurrency: 2 },
          counts: { completed: 2, waiting: 0 },
          streams: [events(), events()] as QueueRecord["streams"],
        },
      },
    };
  }

  test("passes a sound journal", () => {
    expect([...check(soundJournal())]).toEqual([]);
  });

  test.each<[string, (journal: Journal, queue: QueueRecord) => unknown]>([
    ["ticket 2 was lost", ({ stored }) => stored.pop()],
    ["ticket 1 exists twice", ({ stored }) => stored.push({ ...stored[0]!, id: "c" })],
    ["ticket 1 is unfinished", ({ stored }) => Object.assign(stored[0]!, { state: "WAITING" })],
    ["a stale lease completed ticket 2", ({ stored }) => Object.assign(stored[1]!, { result: 1 })],
    ["attempt 1 of ticket 2 was told a falsehood", ({ completions }) => completions.push([2, 1, true])],
    [
      "COMPLETED followed COMPLETED",
      (_, { streams }) => streams.map((stream) => stream.push(["COMPLETED", "a"])),
    ],
    ["CLAIMED followed undefined", (_, { streams }) => streams.map((stream) => stream.shift())],
    ["the events of b stop short", (_, { streams }) => streams.map((stream) => stream.pop())],
    [
      "two subscribers saw different events",
      (_, { streams }) => streams[1]!.unshift(...streams[1]!.splice(1, 1)),
    ],
    ["the count of waiting is 1", (_, { counts }) => Object.assign(counts, { waiting: 1 })],
    ["first was lost", ({ flows }) => flows.stored.shift()],
    ["second ran before its dependencies", ({ flows }) => Object.assign(flows.runs[0]!, { startedAt: 9 })],
    ["second ran the stored step s again", ({ flows }) => Object.assign(flows.runs[0]!, { startedAt: 26 })],
    [
      "second stayed BLOCKED without cause",
      ({ flows }) => Object.assign(flows.stored[1]!, { state: "BLOCKED" }),
    ],
    ["second made a child twice", ({ flows }) => flows.stored[1]!.children.push("a")],
    ["second got the wrong results", ({ flows }) => Object.assign(flows.stored[1]!, { result: 2 })],
    ["the last update of k was lost", ({ debounced }) => debounced.stored.pop()],
    ["two tickets of k ran at once", ({ debounced }) => debounced.events.splice(1, 1)],
    ["b ran out of its group's order", (_, { limits }) => Object.assign(limits, { strictGroups: true })],
    ["maxSize was passed", (_, { limits }) => Object.assign(limits, { maxSize: 1 })],
    ["q: concurrency was passed", (_, { limits }) => Object.assign(limits, { concurrency: 1 })],
    ["groupConcurrency was passed", (_, { limits }) => Object.assign(limits, { groupConcurrency: 1 })],
  ])("finds that %s", (problem, seedFault) => {
    const journal = soundJournal();
    seedFault(journal, journal.queues.q!);
    expect([...check(journal)]).toContainEqual(expect.stringContaining(problem));
  });
});
