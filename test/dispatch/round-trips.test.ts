import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/db/database.ts";
import { column, defineFunction } from "../../src/db/define-function.ts";
import { Cancellation } from "../../src/model/caller.ts";
import { errorFor } from "../../src/model/errors.ts";
import { Dispatcher, type Operation, step } from "../../src/queue/dispatch/dispatcher.ts";
import type { Notifier } from "../../src/queue/waiting/notifier.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";

const clock = defineFunction("clock", {}, { value: column<number>() });

/** Answers each call with its place in the step. */
const operation = (name: string, stage?: "complete" | "claim"): Operation<null, number> => ({
  name,
  stage,
  prepare: (_, inputs) => step([clock({})], () => ({ outputs: inputs.map((_, place) => place), moved: 0 })),
});
const [claim, complete, extend] = [
  operation("claim", "claim"),
  operation("complete", "complete"),
  operation("extend"),
];

// The API cannot make calls meet in one batch for certain, so these tests call the dispatcher.
describeOnPostgres("the dispatcher", () => {
  const replicas = useReplicas();

  function start() {
    const db = connect({ connectionString: replicas.databaseUrl, max: 2 }, console);
    onTestFinished(db.close);
    const meter = { batch() {}, waitingClaims() {} };
    return {
      db,
      dispatcher: new Dispatcher(db, {} as Notifier, meter),
      roundTrips: vi.spyOn(db, "withConnection"),
    };
  }

  test("serves a claim that is tried again before those that came after its first try", async () => {
    const { dispatcher } = start();
    const places = [undefined, 20, 10].map((waitingSince) =>
      dispatcher.run({ queue: "q", operation: claim, input: null, waitingSince }, 1),
    );
    expect(await Promise.all(places)).toEqual([2, 1, 0]);
  });

  test("does not send a call whose caller left while it waited for a connection", async () => {
    const { db, dispatcher, roundTrips } = start();
    const held = [await db.pool.connect(), await db.pool.connect()];
    const [cancellation, left] = [new Cancellation(), errorFor("CONNECTION_LOST", "The caller left.")];
    const answer = dispatcher.run({ queue: "q", operation: claim, input: null }, 1, cancellation);
    await expect.poll(() => roundTrips.mock.calls).toHaveLength(1);
    cancellation.abort(left);
    for (const client of held) client.release();
    await expect(answer).rejects.toBe(left);
  });

  test.each([
    ["a", 1],
    ["b", 2],
  ])(
    "sends an extension on b, and an exchange on a that completes on %s, in %i round trips",
    async (queue, trips) => {
      const { dispatcher, roundTrips } = start();
      await Promise.all([
        dispatcher.run({ queue: "b", operation: extend, input: null }, 1),
        dispatcher.runAfter(
          [{ queue, operation: complete, input: null }],
          { queue: "a", operation: claim, input: null },
          1,
          new Cancellation(),
        ),
      ]);
      expect(roundTrips).toHaveBeenCalledTimes(trips);
    },
  );
});
