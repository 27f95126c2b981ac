import { execFileSync } from "node:child_process";
import { chownSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createFolder } from "../support/databases.ts";
import { postgresBindir, startPostgres, unprivilegedUser } from "../support/postgres-cluster.ts";
import { runCommand, spawnReplica } from "../support/processes.ts";

describe.skipIf(!postgresBindir())(
  "a server that takes only TLS, with a private authority [needs Postgres]",
  () => {
    const stops: (() => Promise<void>)[] = [];
    let [url, authority] = ["", ""];

    beforeAll(async () => {
      const { path, drop } = await createFolder();
      stops.push(drop);
      const certify = (name: string, ...rest: string[]) =>
        execFileSync(
          "openssl",
          [
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            `/CN=${name}`,
            "-keyout",
            `${name}.key`,
            "-out",
            `${name}.pem`,
            ...rest,
          ],
          { cwd: path, stdio: "pipe" },
        );
      certify("authority");
      certify(
        "server",
        "-CA",
        "authority.pem",
        "-CAkey",
        "authority.key",
        "-addext",
        "subjectAltName=DNS:localhost",
      );
      await writeFile(join(path, "hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
      const user = unprivilegedUser();
      if (user) for (const file of [".", "server.key"]) chownSync(join(path, file), user.uid, user.gid);
      const cluster = await startPostgres({
        ssl: "on",
        ssl_cert_file: join(path, "server.pem"),
        ssl_key_file: join(path, "server.key"),
        hba_file: join(path, "hba.conf"),
      });
      stops.push(cluster.stop);
      [url, authority] = [cluster.url.replace("127.0.0.1", "localhost"), join(path, "authority.pem")];
    });
    afterAll(async () => {
      for (const stop of stops.reverse()) await stop();
    });

    test.each([
      ["", "add sslmode=verify-full"],
      ["?sslmode=require", "sslrootcert="],
    ])("with %j the message names the setting that mends it", async (parameters, advice) => {
      expect(await runCommand(["migrate"], { DATABASE_URL: url + parameters })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(advice),
      });
    });

    test("each setting that a message names does mend it", async () => {
      for (const parameters of [
        `sslmode=verify-full&sslrootcert=${authority}`,
        "sslmode=no-verify",
        `uselibpqcompat=true&sslmode=verify-ca&sslrootcert=${authority}`,
      ]) {
        const replica = await spawnReplica({ DATABASE_URL: `${url}?${parameters}` });
        expect(await replica.create("q", [{ name: "x" }])).toHaveLength(1);
      }
    });
  },
);

test.each([
  "postgres://app:secret@127.0.0.1:1,127.0.0.2:1/app?target_session_attrs=read-write",
  "postgres://127.0.0.1,127.0.0.2/app",
  "postgres:///app?host=127.0.0.1,127.0.0.2",
])("%s is refused for its several hosts", async (DATABASE_URL) => {
  const { stderr } = await runCommand(["migrate"], { DATABASE_URL });
  expect(stderr).toMatch(/DATABASE_URL.* names several hosts/);
  expect(stderr).not.toContain("secret");
});

test("a comma in a password is no second host", async () => {
  const { stderr } = await runCommand(["migrate"], { DATABASE_URL: "postgres://app:a,b@127.0.0.1:1/app" });
  expect(stderr).toContain("ECONNREFUSED");
});
