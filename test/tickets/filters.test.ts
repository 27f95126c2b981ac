import { expect, test } from "vitest";
import { names, newQueue } from "../support/api.ts";
import { createIn, hourMs, numbered, states } from "../support/scenes.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas();

async function pageThrough(queue: string, state: string, where: object): Promise<string[]> {
  const found: string[] = [];
  for (let after: string | undefined; ;) {
    const { nodes, pageInfo } = await replicas.b.call(
      `query ($queue: String!, $state: TicketState!, $where: TicketFilter, $after: String) {
        tickets(queue: $queue, state: $state, where: $where, first: 2, after: $after) { nodes { name } pageInfo { hasNextPage endCursor } }
      }`,
      { queue, state, where, after },
    );
    found.push(...names(nodes));
    if (!pageInfo.hasNextPage) return found;
    after = pageInfo.endCursor;
  }
}

test.each(states)("%s tickets are filtered and paged in their order", async (state) => {
  const queue = newQueue();
  const inputs = numbered(7).map(({ name }, n) => ({
    name,
    key: `k${n}`,
    group: `g${n % 2}`,
    priority: n < 4 ? 0 : 1,
  }));
  const ids = await createIn(replicas.a, queue, state, inputs);
  const [foreign] = await createIn(replicas.a, newQueue(), state, inputs);
  const latestFirst = !["SCHEDULED", "WAITING", "CLAIMED"].includes(state);
  const cases: [object, number[]][] = [
    [{}, [0, 1, 2, 3, 4, 5, 6]],
    [{ group: "g0" }, [0, 2, 4, 6]],
    [{ priority: 1 }, [4, 5, 6]],
    [{ group: "g1", priority: 0, name: null }, [1, 3]],
    [{ name: "t2" }, [2]],
    [{ key: "k3" }, [3]],
    [{ ids: [ids[5], ids[1].toUpperCase(), ids[5], foreign] }, [1, 5]],
    [{ ids: [] }, []],
    [{ band: "none" }, []],
    [{ createdBefore: "2001-01-01T00:00:00Z" }, []],
    [{ createdBefore: "2999-01-01T00:00:00Z", group: "g1" }, [1, 3, 5]],
  ];
  for (const [where, numbers] of cases) {
    const expected = (latestFirst ? numbers.reverse() : numbers).map((n) => `t${n}`);
    expect(await pageThrough(queue, state, where), JSON.stringify(where)).toEqual(expected);
  }
});

test("SCHEDULED tickets come soonest first", async () => {
  const queue = newQueue();
  await replicas.a.create(
    queue,
    [3, 1, 2].map((hours) => ({ name: `${hours}`, delayMs: hours * hourMs })),
  );
  expect(await pageThrough(queue, "SCHEDULED", {})).toEqual(["1", "2", "3"]);
});
