import { expect, onTestFinished, test } from "vitest";
import { startRenewalThread } from "../../src/client/node/renewal-thread.ts";
import { LeaseKeeper } from "../../src/client/work/lease-keeper.ts";
import { newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

async function claimed(leaseMs: number) {
  const [client, queue] = [clientOf(replicas.a.url), newQueue()];
  await client.createTicket({ name: "t" }, { queue });
  return { client, claim: (await client.claimTickets({ queue, leaseMs }))[0]! };
}

test("a pool whose renewals cannot be loaded is told, and the thread goes on renewing for the others", async () => {
  const { client, claim } = await claimed(60_000);
  const errors: unknown[] = [];
  const missing = { module: "no-such-module", databaseUrl: "" };
  const broken = startRenewalThread(
    { leaseMs: 60, capacity: 1, onError: (error) => errors.push(error) },
    () => missing,
  );
  onTestFinished(broken.close);
  broken.add(claim.lease);
  await expect.poll(() => errors[0]).toMatchObject({ message: expect.stringContaining("no-such-module") });

  const route = { urls: [replicas.a.url], key: undefined };
  const sound = startRenewalThread(
    { leaseMs: 3000, capacity: 1, onError: (error) => errors.push(error) },
    () => route,
  );
  onTestFinished(sound.close);
  sound.add(claim.lease);
  await expect
    .poll(async () => (await client.checkLeases([claim.lease]))[0]?.expiresAt)
    .not.toBe(claim.expiresAt);
});

test("a renewal that fails does not put off the guard's own", async () => {
  const { client, claim } = await claimed(60_000);
  const [errors, renewals] = [[] as unknown[], [] as number[]];
  const guard = {
    add() {},
    delete() {},
    close() {},
    sinceOwnRenewalMs: () => 0,
    renewed: (at: number) => void renewals.push(at),
  };
  const settings = { terms: { leaseMs: 60 }, onError: (error: unknown) => errors.push(error) };
  const keeper = new LeaseKeeper(client, settings as never, guard, {} as never);
  onTestFinished(() => keeper.close());
  keeper.hold(claim, performance.now());
  await expect.poll(() => renewals.length).toBeGreaterThan(0);

  await client.close();
  await expect.poll(() => errors.length).toBeGreaterThan(2);
  const [failures, successes] = [errors.length, renewals.length];
  await expect.poll(() => errors.length).toBeGreaterThan(failures + 2);
  expect(renewals).toHaveLength(successes);
});
