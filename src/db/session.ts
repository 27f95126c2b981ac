import type pg from "pg";

/** The settings that ticketq's promises rest on: the value that it sets, and the values that are as good. */
const needs = [
  { name: "synchronous_commit", value: "on", good: /^(on|remote_apply)$/ },
  { name: "default_transaction_isolation", value: "'read committed'", good: /^read committed$/ },
  { name: "datestyle", value: "iso", good: /^ISO/ },
  { name: "extra_float_digits", value: "1", good: /^[1-3]$/ },
  { name: "standard_conforming_strings", value: "on", good: /^on$/ },
];

const describe = {
  query_timeout: 10_000,
  text: `select pg_backend_pid() as pid, ${needs.map(({ name }) => `current_setting('${name}') as ${name}`).join(", ")}`,
};

/** A statement holds its locks until its answer is sent, so a replica that stops reading must lose the connection. */
const limitSending =
  "select set_config('tcp_user_timeout', '10s', false) where current_setting('tcp_user_timeout') = '0'";

/** Compiling a statement takes hundreds of milliseconds, which none of ticketq's can win back. */
const noCompiling = "set jit = off;";

/** A pooler is detected by the process id that it announces, which differs from that of the real backend. */
export function isDirect(client: pg.ClientBase, backendPid: unknown): boolean {
  return "processID" in client && client.processID === backendPid;
}

/** Fixes the settings that the promises rest on. Gives the backend's process id, or undefined behind a pooler. */
export async function prepareSession(client: pg.ClientBase): Promise<number | undefined> {
  const [session = {}] = (await client.query<Record<string, string | number>>(describe)).rows;
  const isGood = ({ name, good }: (typeof needs)[number]): boolean => good.test(String(session[name]));
  if (!isDirect(client, session.pid)) {
    const wrong = needs.find((need) => !isGood(need));
    if (!wrong) return undefined;
    throw new Error(
      `a session's settings do not last behind a pooler, so run: alter role … set ${wrong.name} = ${wrong.value}`,
    );
  }
  // Even a good value is set, since reloading the server's configuration changes whatever a session has not set.
  const sets = needs.map(
    (need) => `set ${need.name} = ${isGood(need) ? `'${session[need.name]}'` : need.value};`,
  );
  await client.query(sets.join(" ") + noCompiling + limitSending);
  return Number(session.pid);
}
