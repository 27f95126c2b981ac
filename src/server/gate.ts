import { hash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { BlockList, isIP } from "node:net";
import { TicketqError } from "../model/errors.ts";
import type { Settings } from "./settings.ts";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  return (
    host === "localhost" ||
    (isIP(address) !== 0 && loopback.check(address, isIP(address) === 6 ? "ipv6" : "ipv4"))
  );
}

/** What a request or connection presents, worked out once for all its operations. */
export interface Credentials {
  keyHash: string | undefined;
  /** Why an open server must turn it away, if it must. */
  foreign: string | undefined;
}

const forwardingHeaders = [
  "forwarded",
  "x-forwarded-for",
  "x-forwarded-host",
  "x-forwarded-proto",
  "x-real-ip",
  "via",
];

/** An open server trusts the local user only: not a web page that they visit, nor a proxy's clients. */
function whyForeign(headers: IncomingHttpHeaders, corsOrigins: string[]): string | undefined {
  const { host = "", origin } = headers;
  if (!isLoopback(host.replace(/:\d+$/, ""))) return "its Host header is not a loopback address";
  if (forwardingHeaders.some((name) => name in headers)) return "it was forwarded by a proxy";
  if (origin !== undefined && origin !== `http://${host}` && !corsOrigins.includes(origin)) {
    return "its Origin is not in TICKETQ_CORS_ORIGINS";
  }
  return undefined;
}

/** Decides who is calling. */
export class Gate {
  readonly #settings: Settings;
  readonly #adminHash: string | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#adminHash = settings.adminKey && hash("sha256", settings.adminKey);
    if (!settings.adminKey && !isLoopback(settings.host)) {
      throw new Error(
        `Set TICKETQ_ADMIN_KEY to listen on ${settings.host}: only a server on loopback may run without a key.`,
      );
    }
  }

  credentials(headers: IncomingHttpHeaders, authorization: unknown = headers.authorization): Credentials {
    const key = typeof authorization === "string" ? authorization.replace(/^Bearer +/i, "") : "";
    return {
      keyHash: key ? hash("sha256", key) : undefined,
      foreign: whyForeign(headers, this.#settings.corsOrigins),
    };
  }

  /** Gives the id of the caller's key. Hashes are compared, so timing says nothing of a key. */
  admit({ keyHash, foreign }: Credentials): string {
    if (this.#adminHash) {
      if (keyHash === this.#adminHash) return "admin";
      throw new TicketqError("UNAUTHENTICATED", "Send a valid key as `Authorization: Bearer <key>`.");
    }
    if (foreign)
      throw new TicketqError("FORBIDDEN", `A server without keys refuses this request: ${foreign}.`);
    return "admin";
  }
}
