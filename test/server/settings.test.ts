import { expect, test } from "vitest";
import { freePort } from "../support/postgres-cluster.ts";
import { runCommand } from "../support/processes.ts";

test.each([
  ["PORT", "65536"],
  ["DATABASE_URL", "mysql://user:hush@127.0.0.1/x"],
  ["TICKETQ_DIRECT_DATABASE_URL", "postgres://user:hush@127.0.0.1/x"],
  ["TICKETQ_ADMIN_KEY", "hush hush"],
  ["TICKETQ_ADMIN_KYE", "hush"],
  ["TICKETQ_JWKS_URL", "http://id.example/hush"],
  ["TICKETQ_JWKS_URL", "https://id.example/jwks.json"],
  ["TICKETQ_JWT_ISSUER", "https://id.example"],
  ["TICKETQ_JWT_CLAIM", "queue"],
  ["TICKETQ_CORS_ORIGINS", "https://app.example/path"],
])("%s=%s stops the start with a line that names it", async (name, value) => {
  const { code, stderr } = await runCommand(["serve"], { [name]: value });
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^ticketq: ${name} .*\n$`));
  expect(stderr).not.toContain("hush");
});

test("a flag wins over the environment", async () => {
  expect((await runCommand(["serve", "--port", "x"], { PORT: "0" })).stderr).toContain("PORT (port) must be");
});

test("a database that cannot be reached stops the start, and its password is not shown", async () => {
  const DATABASE_URL = `postgres://user:hush@127.0.0.1:${await freePort()}/x`;
  const { code, stdout, stderr } = await runCommand(["serve"], { DATABASE_URL });
  expect([code, stderr]).toEqual([1, expect.stringContaining("Cannot connect to the database")]);
  expect(stdout + stderr).not.toContain("hush");
});
