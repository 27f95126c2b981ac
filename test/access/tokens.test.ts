import { SignJWT, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, test } from "vitest";
import { apiAt, type Data, names, newQueue } from "../support/api.ts";
import { clientOf } from "../support/clients.ts";
import { inSeconds, signingKey, startIssuer } from "../support/issuer.ts";
import { first, overSse } from "../support/keys.ts";
import { workOn } from "../support/leases.ts";
import { grouped } from "../support/policies.ts";
import { spawnNode } from "../support/processes.ts";
import { useReplicas } from "../support/servers.ts";
import { times } from "../support/tickets.ts";

const everywhere = { queues: "*", groups: "*" };
const viewer = "{ viewer { roles queues groups } }";
const reasonOf = (result: Data) => result.errors?.[0].extensions.reason;

async function useIssuer(options = {}) {
  const issuer = await startIssuer();
  afterAll(issuer.close);
  const replicas = useReplicas({ ...issuer.settings, ...options });
  const withToken = async (...args: Parameters<typeof issuer.sign>) =>
    apiAt(replicas.b.url, await issuer.sign(...args));
  return { issuer, replicas, withToken };
}

describe("a token", async () => {
  const { issuer, replicas, withToken } = await useIssuer();
  const admin = () => withToken({ ticketq: { ...everywhere, roles: ["ADMIN"] } });

  test("grants what its claim says, on every transport", async () => {
    const ticketq = { roles: ["PRODUCER", "VIEWER"], queues: ["q"], groups: ["a"] };
    const caller = await withToken({ ticketq, aud: ["other", "tickets"] });
    expect([
      await caller.call(viewer),
      await caller.socket().call(viewer),
      (await first(overSse(caller, viewer))).data.viewer,
    ]).toEqual([ticketq, ticketq, ticketq]);
    await (await admin()).create("q", grouped("b1"));
    await caller.create("q", grouped("a1"));
    expect(names(await caller.list("q"))).toEqual(["a1"]);
    await expect(caller.create("other", grouped("a2"))).rejects.toMatchObject({ code: "FORBIDDEN" });
  });

  test("is needed even on loopback, since naming a provider locks the server", async () => {
    expect(reasonOf(await replicas.a.result(viewer))).toBe("INVALID_KEY");
  });

  const withClaim = (claim: object) => () => issuer.sign({ ticketq: { ...everywhere, ...claim } });
  test.each<[string, string, () => Promise<string> | string]>([
    ["has expired", "expired", () => issuer.sign({ exp: inSeconds(-2) })],
    ["expired long ago", "expired", () => issuer.sign({ exp: 1 })],
    ["is not valid yet", "nbf", () => issuer.sign({ nbf: inSeconds(300) })],
    ["never expires", "exp", () => issuer.sign({ exp: undefined })],
    ["is unsigned", "alg", () => new UnsecuredJWT(issuer.claims()).encode()],
    ["is signed by another key", "signature", async () => issuer.sign({}, await signingKey("first"))],
    ["names an unknown key", "no applicable key", async () => issuer.sign({}, await signingKey("unknown"))],
    [
      "uses the public key as a secret",
      "alg",
      () =>
        new SignJWT(issuer.claims())
          .setProtectedHeader({ alg: "HS256", kid: "first" })
          .sign(Buffer.from(JSON.stringify(issuer.keys[0].jwk))),
    ],
    [
      "has had its claims changed",
      "signature",
      async () => {
        const [header, , signature] = (await issuer.sign()).split(".");
        return [header, (await withClaim({ roles: ["ADMIN"] })()).split(".")[1], signature].join(".");
      },
    ],
    ["has another issuer", "iss", () => issuer.sign({ iss: "https://other.example" })],
    ["has another audience", "aud", () => issuer.sign({ aud: "other" })],
    ["has no audience", "aud", () => issuer.sign({ aud: undefined })],
    ["is not one", "refused", () => "a.b.c"],
    ["lacks the claim", "ticketq", withClaim(undefined)],
    ["has the claim as text", "ticketq must be a map", () => issuer.sign({ ticketq: '{"roles":["ADMIN"]}' })],
    [
      "leaves out its groups",
      "ticketq.groups must be a list of names",
      withClaim({ roles: ["VIEWER"], groups: undefined }),
    ],
    [
      "leaves out its queues",
      "ticketq.queues must be a list of names",
      withClaim({ roles: ["VIEWER"], queues: undefined }),
    ],
    ["has no roles", "ticketq.roles", withClaim({ roles: [] })],
    ["has an unknown role", "ticketq.roles[0]", withClaim({ roles: ["ROOT"] })],
    ["misspells groups", "ticketq.group is not a known key", withClaim({ roles: ["VIEWER"], group: ["a"] })],
    [
      "has null for its groups",
      "ticketq.groups must be a list of names",
      withClaim({ roles: ["VIEWER"], groups: null }),
    ],
    ["has no group in its list", "ticketq.groups", withClaim({ roles: ["VIEWER"], groups: [] })],
    [
      "limits a worker to groups",
      "contradicts the role WORKER",
      withClaim({ roles: ["WORKER"], groups: ["a"] }),
    ],
  ])("that %s may do nothing", async (_, message, make) => {
    const key = await make();
    const caller = apiAt(replicas.a.url, key);
    const response = await caller.post(JSON.stringify({ query: viewer }));
    expect([response.status, await response.json()]).toMatchObject([
      401,
      { errors: [{ message: expect.stringContaining(message) }] },
    ]);
    await expect(clientOf(caller.url, { key }).viewer()).rejects.toMatchObject({
      code: "UNAUTHENTICATED",
      message: expect.stringContaining(message),
    });
  });

  test("may have up to 16 KiB", async () => {
    expect(await (await withToken({ padding: "x".repeat(12_000) })).call(viewer)).toMatchObject({
      groups: ["a"],
    });
    await expect((await withToken({ padding: "x".repeat(12_300) })).call(viewer)).rejects.toThrow(
      "16384 characters at most",
    );
  });

  test("loses its subscriptions, waits and connection when it expires", async () => {
    const caller = await withToken({ exp: inSeconds(1) });
    const [{ id }] = await caller.create(newQueue(), grouped("a1"));
    const socket = caller.socket();
    const updates = socket.subscribe(`subscription { ticketUpdates(id: "${id}") { state } }`);
    expect(reasonOf(await caller.result(`{ ticket(id: "${id}", waitMs: 60000) { id } }`))).toBe(
      "TOKEN_EXPIRED",
    );
    await expect.poll(() => updates.ended).toBe(true);
    expect([updates.values, reasonOf(updates)]).toEqual([[{ state: "WAITING" }], "TOKEN_EXPIRED"]);
    await expect(socket.call(viewer)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  });

  test("shares its requestIds with the tokens that renew it, and with no others", async () => {
    const create = async (changes: object) =>
      (
        await (
          await withToken({ ...changes })
        ).call('mutation { createTicket(requestId: "r", input: { name: "t", group: "a" }) { id } }')
      ).id;
    const ids = [
      await create({}),
      await create({ exp: inSeconds(900) }),
      await create({ sub: "another" }),
      await create({ ticketq: { ...everywhere, roles: ["PRODUCER"], groups: ["a", "b"] } }),
    ];
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3]);
  });

  test("is renewed by a client that was given a function, which goes on with its streams and waits", async () => {
    let asked = 0;
    const client = clientOf(replicas.a.url, {
      key: () => issuer.sign({ exp: inSeconds(asked++ === 0 ? 1 : 600) }),
    });
    const queue = newQueue();
    const { id } = await client.createTicket({ name: "t", group: "a" }, { queue });
    const result = client.result(id);
    const states: string[] = [];
    const following = (async () => {
      for await (const { state } of client.ticketUpdates(id)) states.push(state);
    })();
    await expect.poll(() => asked).toBe(2);
    const work = workOn(await admin());
    await work.complete([{ lease: (await work.claim(queue))[0].lease, result: 7 }]);
    await following;
    expect([await result, states.at(-1), asked]).toEqual([7, "COMPLETED", 2]);
  });

  test("from a client's function also renews the leases of handlers that block the process", async () => {
    const token = await issuer.sign({ ticketq: { ...everywhere, roles: ["ADMIN"] } });
    const [api, queue] = [apiAt(replicas.a.url, token), newQueue()];
    const tickets = await api.create(queue, grouped("a1 a2 a3 a4 a5"));
    spawnNode(["test/fixtures/blocking-worker.ts", api.url, queue, "after one shared promise", token]);
    for (const { id } of tickets)
      expect(await workOn(api).ticket(id, "state attempt", 30_000)).toEqual({
        state: "COMPLETED",
        attempt: 1,
      });
  });

  test("is asked for again while a client's function still gives the expired one, until the call's deadline", async () => {
    const expired = await issuer.sign({ exp: 1 });
    let asked = 0;
    const slow = clientOf(replicas.a.url, { key: () => (asked++ < 3 ? expired : issuer.sign()) });
    expect(await slow.viewer()).toMatchObject({ groups: ["a"] });
    await expect(
      clientOf(replicas.a.url, { key: () => expired, timeoutMs: 1000 }).viewer(),
    ).rejects.toMatchObject({ reason: "TOKEN_EXPIRED" });
  });

  test("that a client's function fails to give is named as the cause", async () => {
    await expect(
      clientOf(replicas.a.url, { key: () => ({}) as never, timeoutMs: 1000 }).viewer(),
    ).rejects.toThrow("The key function did not give a string");
  });
});

describe("a provider", async () => {
  const { issuer, replicas, withToken } = await useIssuer({
    adminKey: "owner",
    jwtClaim: "https://id.example/queue",
  });
  let tokens = 0;
  const tryNew = async (key = issuer.keys[0]) =>
    reasonOf(
      await (
        await withToken(
          { "https://id.example/queue": { ...everywhere, roles: ["VIEWER"] }, jti: String(tokens++) },
          key,
        )
      ).result(viewer),
    );

  test.each(["reset", "status", "redirect", "html"] as const)(
    "that fails with a %s lets no token in, is not flooded, and does not affect keys",
    async (fault) => {
      issuer.fault = fault;
      const before = issuer.requests;
      await expect
        .poll(async () => [await tryNew(), issuer.requests > before])
        .toEqual(["JWKS_UNAVAILABLE", true]);
      expect(new Set(await times(30, () => tryNew()))).toEqual(new Set(["JWKS_UNAVAILABLE"]));
      expect(issuer.requests - before).toBeLessThan(10);
      expect(await replicas.b.call(viewer)).toMatchObject({ roles: ["ADMIN"] });
    },
  );

  test("that comes back is used again, and a later outage does not affect the keys that are known", async () => {
    issuer.fault = undefined;
    await expect.poll(() => tryNew()).toBeUndefined();
    issuer.fault = "reset";
    expect(await tryNew()).toBeUndefined();
    issuer.fault = undefined;
  });

  test("may rotate its keys", async () => {
    const [old] = issuer.keys;
    const second = await signingKey("second", "RS256");
    expect(await tryNew(second)).toBe("INVALID_TOKEN");
    issuer.keys = [second];
    expect(await tryNew()).toBeUndefined();
    expect(await tryNew(old)).toBe("INVALID_TOKEN");
  });

  test("grants nothing through the usual claim when another is named", async () => {
    expect(reasonOf(await (await withToken()).result(viewer))).toBe("INVALID_TOKEN");
  });
});
