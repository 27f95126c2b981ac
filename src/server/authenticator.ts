import type { IncomingHttpHeaders } from "node:http";
import { BlockList, isIP } from "node:net";
import { type ApiKeys, hashKey, type Keyring } from "../cluster/api-keys.ts";
import { type Grant, localUser, owner } from "../model/access.ts";
import { errorFor } from "../model/errors.ts";
import type { Settings } from "./settings.ts";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  // The two usual loopback addresses are compared directly, because BlockList is slow.
  if (host === "localhost" || host === "127.0.0.1") return true;
  const address = host.replace(/^\[|\]$/g, "");
  return isIP(address) !== 0 && loopback.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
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

const minKeyLength = 16;

/** Decides who is calling. */
export class Authenticator {
  readonly #settings: Settings;
  readonly #apiKeys: ApiKeys;
  readonly #adminHash: string | undefined;
  readonly #mayBeOpen: boolean;

  constructor(settings: Settings, apiKeys: ApiKeys) {
    this.#settings = settings;
    this.#apiKeys = apiKeys;
    this.#adminHash = settings.adminKey && hashKey(settings.adminKey);
    this.#mayBeOpen = !settings.adminKey && isLoopback(settings.host);
  }

  /** Throws if the server would be neither open nor have any key, or could be reached by guessing one. */
  async checkHasKey(): Promise<void> {
    const { adminKey, host } = this.#settings;
    if (adminKey && adminKey.length < minKeyLength && !isLoopback(host)) {
      throw new Error(
        `TICKETQ_ADMIN_KEY needs ${minKeyLength} characters to listen on ${host}. Try: openssl rand -hex 24`,
      );
    }
    if (this.#mayBeOpen || this.#adminHash || (await this.#apiKeys.keyring()).byHash.size > 0) return;
    throw new Error(
      `Set TICKETQ_ADMIN_KEY to listen on ${this.#settings.host}: only a server on loopback may run without a key.`,
    );
  }

  credentials(headers: IncomingHttpHeaders, authorization: unknown = headers.authorization): Credentials {
    const key = typeof authorization === "string" ? authorization.replace(/^Bearer +/i, "") : "";
    return {
      keyHash: key ? hashKey(key) : undefined,
      foreign: whyForeign(headers, this.#settings.corsOrigins),
    };
  }

  /** Answers at once, with no statement, while this replica holds its lease. */
  admit(credentials: Credentials): Grant | Promise<Grant> {
    if (this.#isOwner(credentials)) return owner;
    const keyring = this.#apiKeys.keyring();
    return keyring instanceof Promise
      ? keyring.then((loaded) => this.judge(credentials, loaded))
      : this.judge(credentials, keyring);
  }

  judge(credentials: Credentials, keyring: Keyring): Grant {
    if (this.#isOwner(credentials)) return owner;
    if (this.#mayBeOpen && !keyring.everHadKey) {
      if (!credentials.foreign) return localUser;
      throw errorFor("NOT_LOCAL", `A server without keys refuses this request: ${credentials.foreign}.`);
    }
    const found = keyring.byHash.get(credentials.keyHash ?? "");
    if (found && performance.now() < found.validUntil) return found.key;
    throw errorFor("INVALID_KEY", "Send a valid key as `Authorization: Bearer <key>`.");
  }

  /** Hashes are compared, so timing says nothing of the key. */
  #isOwner({ keyHash }: Credentials): boolean {
    return keyHash !== undefined && keyHash === this.#adminHash;
  }
}
