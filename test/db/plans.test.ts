import { afterAll, beforeAll, expect, test } from "vitest";
import { connect, type Database } from "../../src/db/database.ts";
import { withInstalledNames } from "../../src/db/installed-functions.ts";
import { createServer } from "../../src/index.ts";
import type { TicketState } from "../../src/model/states.ts";
import { changeTickets } from "../../src/queue/bulk/change-tickets.ts";
import { cancel, purge } from "../../src/queue/bulk/changes.ts";
import type { Store } from "../../src/queue/dispatch/store.ts";
import { listTickets } from "../../src/queue/tickets/list-tickets.ts";
import { ticketReader } from "../../src/queue/tickets/read-tickets.ts";
import { createDatabase, describeOnPostgres } from "../support/databases.ts";

const rows = 50_000;

const analyzeWhileEmpty = `
  do $$ declare name text; begin
    for name in select tablename from pg_tables where schemaname = 'ticketq' loop
      execute format('alter table ticketq.%I set (autovacuum_enabled = off)', name);
    end loop;
  end $$;
  analyze`;

/** Ids run through the tables in turn: waiting, scheduled, leases, outcomes. */
const fill = `
  select ticketq.lock_queue('q', create_missing => true);
  insert into ticketq.tickets (id, secret, created_at, first_due_at, rank, queue_id, max_attempts, bytes, priority, band, name, key)
    select n, 32768, now(), now(), 0, 1, 5, 0, 0, 0, 'job', 'key-' || n from generate_series(1, 4 * ${rows}) n;
  select setval('ticketq.ticket_ids', 4 * ${rows});
  insert into ticketq.waiting (ticket_id, rank, run_at, queue_id, attempt, bytes, band)
    select n, 0, now(), 1, 0, 0, 0 from generate_series(1, ${rows}) n;
  insert into ticketq.scheduled (ticket_id, run_at, queue_id, attempt)
    select ${rows} + n, ticketq.clock() + interval '30 days' + n * interval '1 second', 1, 0 from generate_series(1, ${rows}) n;
  insert into ticketq.leases (ticket_id, secret, nonce, run_at, expires_at, queue_id, attempt, lease_ms)
    select 2 * ${rows} + n, 32768, 1, now(), now() + interval '1 hour', 1, 1, 1000 from generate_series(1, ${rows}) n;
  insert into ticketq.outcomes (ticket_id, run_at, finished_at, queue_id, attempt, state)
    select 3 * ${rows} + n, now(), ticketq.clock() - n * interval '1 second', 1, 1, 'COMPLETED' from generate_series(1, ${rows}) n`;

const countReads = `
  select sum(pg_stat_get_xact_tuples_returned(oid))::integer as tuples from pg_class where relnamespace = 'ticketq'::regnamespace`;

const uuidOf = (id: number) => `00000000-0000-8000-8000-${id.toString(16).padStart(12, "0")}`;

// No replica runs, since its background tasks would refresh the statistics. A pool of one keeps each act in one transaction.
describeOnPostgres("with statistics from empty tables and 50,000 tickets in each", () => {
  let db: Database;
  let drop: () => Promise<void>;
  const run = (text: string, values?: unknown[]) => db.pool.query(withInstalledNames(text), values);

  beforeAll(async () => {
    const database = await createDatabase();
    drop = database.drop;
    await (await createServer({ port: 0, logLevel: "error", databaseUrl: database.url })).close();
    db = connect({ connectionString: database.url, max: 1 }, console);
    await run(analyzeWhileEmpty);
    await run(fill);
  });
  afterAll(async () => {
    await db.close();
    await drop();
  });

  const store = () =>
    ({ db, notifier: { changed() {} }, propagator: { finishCascades() {} } }) as unknown as Store;

  async function expectFewReads(act: () => Promise<unknown>, most = 500): Promise<void> {
    const reads = async (): Promise<number> => (await run(countReads)).rows[0].tuples;
    await run("begin");
    try {
      const before = await reads();
      await act();
      const tuples = (await reads()) - before;
      expect(tuples).toBeGreaterThan(0);
      expect(tuples).toBeLessThan(most);
    } finally {
      await run("rollback");
    }
  }

  const leased = `'{${2.5 * rows}}', '{1}'`;
  test.each([
    "claim_tickets('q', '{10}', 1000000, null, null, '{1}', null, null)",
    `complete_tickets('q', ${leased}, null)`,
    `fail_tickets('q', ${leased}, '{no}', '{true}', null)`,
    `extend_leases('q', ${leased}, null, null)`,
    `release_tickets('q', ${leased}, '{0}')`,
    `check_leases('q', ${leased})`,
    "expire_tickets('q', 5000)",
  ])("%s reads few tuples", (call) => expectFewReads(() => run(`select ticketq.${call}`)));

  test.each([
    ["promote_due('q', 5000)", "scheduled", "run_at"],
    ["reclaim_expired_leases('q', 5000)", "leases", "expires_at"],
    ["prune('q', '{COMPLETED}', 86400, 5000)", "outcomes", "finished_at"],
  ])("%s reads few tuples to sweep ten rows out of %s", async (call, table, time) => {
    await run(`
      update ticketq.queues set retention_seconds = 86400;
      update ticketq.${table} set ${time} = now() - interval '1 year' where ticket_id % ${rows} between 1 and 10`);
    await expectFewReads(() => run(`select ticketq.${call}`));
    await run(`select ticketq.${call}`);
    const left = await run(`select from ticketq.${table} where ${time} < now() - interval '1 month'`);
    expect(left.rowCount).toBe(0);
  });

  test("a claim reads few tuples behind a million urgent tickets that are due next month", async () => {
    const create = (count: number, priority: number, delayMs: number) =>
      run(
        `select ticketq.create_tickets('later', array_fill(32768::bigint, $1), array_fill('job'::text, $1),
          array_fill($2::smallint, $1), null, array_fill(json_build_object('delay_ms', $3::integer), $1))`,
        [[count], priority, delayMs],
      );
    for (let n = 0; n < 10; n++) await create(100_000, 0, 2 ** 31 - 1);
    await create(100, 9, 0);
    await expectFewReads(async () => {
      const claim =
        "select tickets from ticketq.claim_tickets('later', '{10}', 1000000, null, null, '{1}', null, null)";
      expect(JSON.parse((await run(claim)).rows[0].tickets)).toHaveLength(10);
    });
  });

  test("a parent with 50,000 children, and a ticket that waits for them all, read few tuples for each", async () => {
    const create = (count: number, edges: string, parent: string) =>
      run(`select ids from ticketq.create_linked_tickets('flows', array_fill(32768::bigint, '{${count}}'), array_fill('job'::text, '{${count}}'),
        null, null, null, null, null, ${edges}, null, null, null, ${parent})`);
    const claim = "select ticketq.claim_tickets('flows', '{1}', 1000000, null, null, '{1}', null, null)";
    const [parent] = (await create(1, "'[]'", "null, null, null, null")).rows[0].ids;
    await run(claim);
    const joinAll = `(select json_agg(json_build_object('input', ${rows}, 'earlier_input', n)) from generate_series(1, ${rows} - 1) n)`;
    await create(rows, joinAll, `'flows', ${parent}, 1, 'all'`);

    await expectFewReads(async () => {
      await create(
        1,
        `'[{"input": 1, "dependency_id": ${parent + 1}, "dependency_uuid": "${uuidOf(parent + 1)}"}]'`,
        `'flows', ${parent}, 1, 'more'`,
      );
      await run(`select ticketq.suspend_tickets('flows', '{${parent}}', '{1}', '{true}', null, null)`);
      await run(claim);
      await run(`select ticketq.complete_tickets('flows', '{${parent + 1}}', '{1}', null)`);
      await run(`select ticketq.cancel_tickets('flows', '{${parent + 2}}', '{WAITING}')`);
      const propagate = "select ticketq.propagate_changes(id, 100) from ticketq.queues where name = 'flows'";
      await run(propagate);
      await run(`select ticketq.reprioritize_tickets('flows', '{${parent + 3}}', '{WAITING}', '-1')`);
      await run(`select ticketq.requeue_tickets('flows', '{${parent + 1}}', '{COMPLETED}')`);
      await run(`select ticketq.purge_tickets('flows', '{${parent + 4}}', '{WAITING}')`);
      await run(propagate);
    }, 1000);
  });

  test.each([
    [
      "fair",
      "ordering = 'FAIR', group_rate_limit = '{\"count\": 999, \"perMs\": 1000}', group_max_size = 999999",
    ],
    ["strict", "strict_groups = true"],
  ])(
    "a %s queue reads few tuples behind a paused flood and beside 10,000 groups",
    async (queue, settings) => {
      const create = (count: number, priority: number, groups: number) =>
        run(
          `select ticketq.create_tickets($1, array_fill(32768::bigint, array[$2::integer]), array_fill('job'::text, array[$2::integer]),
          array_fill($3::smallint, array[$2::integer]), null,
          array(select json_build_object('group_name', 'g' || $3::smallint || '-' || n % $4) from generate_series(1, $2::integer) n))`,
          [queue, count, priority, groups],
        );
      await run(
        `select ticketq.lock_queue('${queue}', create_missing => true); update ticketq.queues set ${settings} where name = '${queue}'`,
      );
      await run(`select ticketq.configure_groups('${queue}', '{"g0-0": {"paused": true}}')`);
      await create(rows, 0, 1);
      await create(20_000, 1, 10_000);
      await run(
        `select ticketq.refresh_queue('${queue}'), ticketq.sequence_events(id) from ticketq.queues where name = '${queue}'`,
      );

      await expectFewReads(async () => {
        for (let round = 0; round < 2; round++) {
          await create(10, 1, 10);
          const claim = `select tickets from ticketq.claim_tickets('${queue}', '{10}', 1000000, null, null, '{1}', null, null)`;
          const ids = JSON.parse((await run(claim)).rows[0].tickets).map(([, id]: number[]) => id);
          expect(ids).toHaveLength(10);
          await run(`select ticketq.complete_tickets('${queue}', $1, array_fill(1::bigint, '{10}'), null)`, [
            ids.sort((a: number, b: number) => a - b),
          ]);
        }
      }, 1000);
      if (queue === "fair")
        await expectFewReads(async () =>
          expect(
            (await run("select ticketq.fair_line(id, 0, 10) from ticketq.queues where name = 'fair'"))
              .rowCount,
          ).toBe(10),
        );
    },
  );

  const middles: [TicketState, number][] = [
    ["WAITING", 0.5 * rows],
    ["SCHEDULED", 1.5 * rows],
    ["CLAIMED", 2.5 * rows],
    ["COMPLETED", 3.5 * rows],
  ];

  test.each(middles)("reading a %s ticket reads few tuples", (state, id) =>
    expectFewReads(async () => expect(await ticketReader(db)(uuidOf(id))).toMatchObject({ state })),
  );

  test.each(middles)("cancelling a %s ticket by id reads few tuples", (state, id) =>
    expectFewReads(async () => {
      const { count } = await changeTickets(store(), cancel, {
        queue: "q",
        where: { ids: [uuidOf(id)] },
        limit: 10_000,
      });
      expect(count).toBe(state === "COMPLETED" ? 0 : 1);
    }),
  );

  test.each(middles)("purging a %s ticket by id reads few tuples", (_, id) =>
    expectFewReads(async () => {
      const selection = { queue: "q", where: { ids: [uuidOf(id)] }, limit: 10_000 };
      expect(await changeTickets(store(), purge, selection)).toMatchObject({ count: 1, more: false });
    }),
  );

  test.each(middles)("listing a %s ticket by id or by key reads few tuples", (state, id) =>
    expectFewReads(async () => {
      for (const where of [{ ids: [uuidOf(id)] }, { key: `key-${id}` }]) {
        const { tickets } = await listTickets(db, { queue: "q", state, where, first: 100 });
        expect(tickets).toMatchObject([{ insertionId: id }]);
      }
    }),
  );

  // CLAIMED is left out: its page sorts the queue's leases, which spares every claim a further index.
  test.each<[TicketState, number]>([
    ["WAITING", 10],
    ["WAITING", 1000],
    ["SCHEDULED", 10],
    ["SCHEDULED", 1000],
    ["COMPLETED", 10],
    ["COMPLETED", 1000],
  ])("%s pages of %i read few tuples for each ticket", (state, first) =>
    expectFewReads(async () => {
      const { tickets, cursorOf } = await listTickets(db, { queue: "q", state, first });
      await listTickets(db, { queue: "q", state, first, after: cursorOf(tickets[first - 1]) });
    }, 20 * first),
  );
});
