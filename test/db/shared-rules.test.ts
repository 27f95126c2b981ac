import * as fc from "fast-check";
import { expect, test } from "vitest";
import { orderings } from "../../src/model/queue.ts";
import { finishedStates, ticketStates } from "../../src/model/states.ts";
import { eventKinds } from "../../src/model/ticket.ts";
import { optionalFieldList } from "../../src/model/ticket-fields.ts";
import { formatTicketId, insertionIdOf } from "../../src/model/ticket-id.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { useReplicas } from "../support/servers.ts";
import { openTransaction } from "../support/sessions.ts";

describeOnPostgres("TypeScript and SQL agree on", () => {
  const replicas = useReplicas();

  async function valuesOf(query: string, parameters?: unknown[]) {
    const run = await openTransaction(replicas.databaseUrl);
    return (await run(query, parameters)).map((row) => Object.values(row)[0]);
  }

  test.each([
    ["state", ticketStates],
    ["event_kind", eventKinds],
    ["ordering", orderings],
  ])("the values of %s", async (type, values) => {
    const stored = await valuesOf(`select unnest(enum_range(null::ticketq.${type}))::text`);
    expect(new Set(stored)).toEqual(new Set(values));
  });

  test("which states are finished", async () => {
    const query =
      "select s::text from unnest(enum_range(null::ticketq.state)) s where ticketq.is_finished(s)";
    expect(new Set(await valuesOf(query))).toEqual(new Set(finishedStates));
  });

  test("a ticket's optional fields", async () => {
    const columns = await valuesOf(
      "select json_object_keys(to_json(a)) from json_populate_record(null::ticketq.arrivals, '{}') a",
    );
    expect(columns).toEqual(expect.arrayContaining(optionalFieldList.map(([, { column }]) => column)));
    const shown = await valuesOf(`
      select json_object_keys(ticketq.optional_fields(json_populate_record(null::ticketq.tickets, '{"timeout_ms": 1}')))`);
    expect(shown).toEqual(optionalFieldList.filter(([, field]) => field.shown).map(([name]) => name));
  });

  test("a ticket's id", async () => {
    const pair = fc.tuple(fc.integer({ min: 1, max: 2 ** 48 - 1 }), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));
    const pairs = await fc.sample(pair, { seed: 1, numRuns: 200 });
    const ids = await valuesOf(
      "select ticketq.ticket_uuid(id, secret)::text from unnest($1::bigint[], $2::bigint[]) p (id, secret)",
      [pairs.map(([id]) => id), pairs.map(([, secret]) => String(secret))],
    );
    const hex = (secret: bigint) => BigInt.asUintN(64, secret).toString(16).padStart(16, "0");
    expect(ids).toEqual(pairs.map(([id, secret]) => formatTicketId(hex(secret), id)));
    expect((ids as string[]).map(insertionIdOf)).toEqual(pairs.map(([id]) => id));
  });
});
