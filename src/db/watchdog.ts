import type { Socket } from "node:net";
import pg from "pg";

/** How long a statement may go unanswered before its backend is asked about. */
const suspicionMs = 3000;
/** Node does not show how much of a write has left, so a statement is given time to travel at this rate. */
const slowBytesPerMs = 250;

/** Ends a backend that waits for its client while the client waits for it, since it may be holding locks. */
const endIfStranded = `
  select case when wait_event in ('ClientRead', 'ClientWrite') then pg_terminate_backend(pid) else false end as stranded
  from pg_stat_activity where pid = $1 and usename = session_user`;

/**
 * A timeout cannot tell a slow statement from a broken connection, so this asks Postgres over a new connection.
 * `stillWaiting` is checked at the last moment, since a stall of this process also looks like a missing answer.
 */
async function isStranded(
  config: pg.ClientConfig,
  pid: number,
  stillWaiting: () => boolean,
): Promise<boolean> {
  const client = new pg.Client({
    ...config,
    connectionTimeoutMillis: suspicionMs,
    query_timeout: suspicionMs,
  });
  client.on("error", () => {});
  try {
    await client.connect();
    // A role that the login switches to may not see, or end, the login's own backends.
    await client.query("set role none");
    if (!stillWaiting()) return false;
    const { rows } = await client.query<{ stranded: boolean }>(endIfStranded, [pid]);
    return rows[0]?.stranded ?? true;
  } catch (error) {
    // A server that refuses, say for want of connections, is there and may well be working.
    return !(error instanceof pg.DatabaseError);
  } finally {
    client.end().catch(() => {});
  }
}

/** Watches one statement, and breaks its connection if it will never be answered. Gives the function that stops watching. */
export function watchStatement(config: pg.ClientConfig, pid: number, socket: Socket): () => void {
  const startedAt = performance.now();
  const writtenBefore = socket.bytesWritten;
  let { bytesRead } = socket;
  let waiting = true;
  // A backend also waits for its client while a large statement or answer is on its way.
  const isSilent = (): boolean =>
    waiting &&
    socket.bytesRead === bytesRead &&
    performance.now() - startedAt > (socket.bytesWritten - writtenBefore) / slowBytesPerMs;
  const timer = setTimeout(async () => {
    if (isSilent() && (await isStranded(config, pid, isSilent)) && waiting) return void socket.destroy();
    bytesRead = socket.bytesRead;
    if (waiting) timer.refresh();
  }, suspicionMs);
  return () => {
    waiting = false;
    clearTimeout(timer);
  };
}
