import { expect, test } from "vitest";
import { roles } from "../../src/model/access.ts";
import { apiAt } from "../support/api.ts";
import { useReplicas } from "../support/servers.ts";

const replicas = useReplicas({ adminKey: "owner" });
const get = (path: string, init?: RequestInit) => fetch(new URL(path, replicas.a.url), init);

test("the page needs no key, is never cached and has a strict policy", async () => {
  const page = await get("/?queue=any");
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'/);
  expect(page.headers.get("content-security-policy")).not.toContain("unsafe");
  expect(page.headers.get("cache-control")).toBe("no-cache");
  const script = await get(/src="(.+?)"/.exec(await page.text())![1]!);
  expect(script.headers.get("cache-control")).toContain("immutable");
});

test.each(["/missing", "/assets", "/%", "/..%2fcli/main.js"])("%s is not found", async (path) => {
  expect((await get(path)).status).toBe(404);
});

test.each(roles)("viewer tells a %s key what it is", async (role) => {
  const { secret } = await replicas.a.call(
    `mutation { createApiKey(name: "k", roles: [${role}], queues: ["q"]) { secret } }`,
  );
  expect(await apiAt(replicas.b.url, secret).call("{ viewer { roles queues } }")).toEqual({
    roles: [role],
    queues: ["q"],
  });
});

test("viewer needs a key", async () => {
  expect(await replicas.a.call("{ viewer { roles queues } }")).toEqual({ roles: ["ADMIN"], queues: null });
  await expect(apiAt(replicas.a.url).call("{ viewer { roles } }")).rejects.toMatchObject({
    code: "UNAUTHENTICATED",
  });
});
