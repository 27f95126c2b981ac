import { Worker } from "node:worker_threads";
import { limits } from "../../model/limits.ts";
import { ExtendLeasesDocument } from "../generated.ts";
import type { StallGuard, StallGuardSettings } from "../work/stall-guard.ts";

/** The room for one lease, and for the zero bytes that end it. */
const slotBytes = 40 + limits.identifierLength;

/** A process that stays blocked for this many lease lengths is taken for hung, and its leases may lapse. */
const hungAfterLeases = 10;

/** The places in a pool's `times` of its last renewals. They are by process.hrtime, whose clock all threads share. */
const [byPool, byThread] = [0, 1];

/** The thread calls replicas over HTTP, or else the function `renewLeases(databaseUrl, leases)` of a module. */
type Route = { urls: string[]; key: string | undefined } | { module: string; databaseUrl: string };

/**
 * The thread's program. It is text, so that it survives any bundler. It looks at each pool's shared memory six times
 * in a lease. When the pool's own last renewal is half a lease old, it renews the leases there by the pool's route.
 */
const program = `
  const { parentPort } = require("node:worker_threads");
  const timers = new Map();
  // The thread serves other pools too, so one pool's failure must not end it.
  const reportTo = (id) => (error) => parentPort.postMessage({ id, error });

  async function renew({ route, leaseMs, slots, times }) {
    const leases = Buffer.from(slots).toString("latin1").match(/[^\\0]+/g);
    if (!leases) return;
    const sentAt = process.hrtime.bigint();
    const renewed = route.module
      ? await (await import(route.module)).renewLeases(route.databaseUrl, leases)
      : await renewOverHttp(route, leases, leaseMs);
    if (renewed) Atomics.store(times, ${byThread}, sentAt);
  }

  async function renewOverHttp({ urls, key }, leases, leaseMs) {
    const body = JSON.stringify({ query: ${JSON.stringify(ExtendLeasesDocument)}, variables: { inputs: leases.map((lease) => ({ lease })) } });
    const headers = { "content-type": "application/json", ...(key && { authorization: "Bearer " + key }) };
    for (const url of urls) {
      const signal = AbortSignal.timeout(Math.ceil(leaseMs / 6));
      const answer = await fetch(url, { method: "POST", headers, body, signal, redirect: "error" })
        .then((response) => response.json())
        .catch(() => undefined);
      if (answer?.data?.extendLeases) return true;
    }
  }

  parentPort.on("message", ({ id, pool }) => {
    clearInterval(timers.get(id));
    timers.delete(id);
    if (!pool) return;
    // A short lease would lapse while the module loads.
    if (pool.route.module && pool.leaseMs < 10000) import(pool.route.module).catch(reportTo(id));
    const look = () => {
      const ageMs = Number(process.hrtime.bigint() - Atomics.load(pool.times, ${byPool})) / 1e6;
      if (ageMs > pool.leaseMs / 2 && ageMs <= pool.leaseMs * ${hungAfterLeases}) renew(pool).catch(reportTo(id));
    };
    timers.set(id, setInterval(look, pool.leaseMs / 6));
  });
`;

/** One thread serves all the pools of a process. It never keeps the process alive. */
let thread: Worker | undefined;
let pools = 0;
let lastId = 0;

/** Handlers that block one after another, each after an `await`, give the main thread no turn in between. */
export function startRenewalThread(
  { leaseMs, capacity, onError }: StallGuardSettings,
  currentRoute: () => Route,
): StallGuard {
  const slotCount = Math.min(capacity, limits.listItems);
  const memory = new SharedArrayBuffer(slotCount * slotBytes);
  const slots = Buffer.from(memory);
  const times = new BigInt64Array(new SharedArrayBuffer(16)).fill(process.hrtime.bigint());
  const freeOffsets = Array.from({ length: slotCount }, (_, index) => index * slotBytes);
  const offsets = new Map<string, number>();
  const id = ++lastId;

  thread ??= new Worker(program, { eval: true, execArgv: [] });
  function onReport(report: { id: number; error: unknown }): void {
    if (report.id === id) onError(report.error);
  }
  const worker = thread.setMaxListeners(0).on("error", onError).on("message", onReport);
  worker.unref();
  let route = currentRoute();
  const describePool = (): void => worker.postMessage({ id, pool: { route, leaseMs, slots: memory, times } });
  describePool();
  pools++;

  /** A token is replaced from time to time. */
  function followRoute(): void {
    if (currentRoute() === route) return;
    route = currentRoute();
    describePool();
  }

  return {
    add(lease) {
      followRoute();
      const offset = freeOffsets.pop();
      if (offset === undefined) return;
      offsets.set(lease, offset);
      slots.write(lease, offset, slotBytes - 1, "latin1");
    },
    delete(lease) {
      const offset = offsets.get(lease);
      if (offset === undefined) return;
      offsets.delete(lease);
      freeOffsets.push(offset);
      slots.fill(0, offset, offset + slotBytes);
    },
    renewed(sentAt) {
      followRoute();
      const ageNs = BigInt(Math.round((performance.now() - sentAt) * 1e6));
      Atomics.store(times, byPool, process.hrtime.bigint() - ageNs);
    },
    sinceOwnRenewalMs: () => Number(process.hrtime.bigint() - Atomics.load(times, byThread)) / 1e6,
    close() {
      worker.off("error", onError).off("message", onReport).postMessage({ id });
      if (--pools > 0) return;
      thread = undefined;
      void worker.terminate();
    },
  };
}
