import { extname } from "node:path";
import { startRenewalThread } from "../client/node/renewal-thread.ts";
import type { StartStallGuard } from "../client/work/stall-guard.ts";

// A handler that blocks the process blocks its replica too. These keep its lease from being taken back meanwhile.

/** Other replicas go on running, so a thread renews the leases in the database itself. */
export function renewInDatabase(databaseUrl: string): StartStallGuard {
  const route = { module: import.meta.resolve(`./renew-leases${extname(import.meta.url)}`), databaseUrl };
  return (settings) => startRenewalThread(settings, () => route);
}

/** The embedded database has no other replica, so it is enough that this one leaves these leases alone. */
export function spareLeases(spared: Set<string>): StartStallGuard {
  return () => {
    const own = new Set<string>();
    return {
      add(lease) {
        own.add(lease);
        spared.add(lease);
      },
      delete(lease) {
        own.delete(lease);
        spared.delete(lease);
      },
      renewed() {},
      sinceOwnRenewalMs: () => 0,
      close() {
        for (const lease of own) spared.delete(lease);
      },
    };
  };
}
