import type pg from "pg";

const describe = {
  query_timeout: 10_000,
  text: `
    select pg_backend_pid() as pid, array_remove(array[
      case when current_setting('synchronous_commit') = 'off' then 'synchronous_commit = on' end,
      case when current_setting('default_transaction_isolation') <> 'read committed'
        then 'default_transaction_isolation = ''read committed''' end,
      case when current_setting('datestyle') not like 'ISO%' then 'datestyle = iso' end,
      case when current_setting('extra_float_digits')::integer < 1 then 'extra_float_digits = 1' end,
      case when current_setting('standard_conforming_strings') = 'off' then 'standard_conforming_strings = on' end
    ], null) as needed`,
};

/** A statement holds its locks until its answer is sent, so a replica that stops reading must lose the connection. */
const limitSending =
  "select set_config('tcp_user_timeout', '10s', false) where current_setting('tcp_user_timeout') = '0'";

/**
 * Overrides the server settings that would break a promise. Gives the backend's process id, or undefined
 * behind a pooler, which gives itself away by making one up.
 */
export async function prepareSession(client: pg.ClientBase): Promise<number | undefined> {
  const [session] = (await client.query<{ pid: number; needed: string[] }>(describe)).rows;
  const direct = "processID" in client && client.processID === session?.pid;
  for (const setting of session?.needed ?? []) {
    if (!direct)
      throw new Error(
        `a session's settings do not last behind a pooler, so run: alter role … set ${setting}`,
      );
    await client.query(`set ${setting}`);
  }
  if (!direct) return undefined;
  await client.query(limitSending);
  return session?.pid;
}
