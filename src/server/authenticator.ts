import type { IncomingHttpHeaders } from "node:http";
import { type ApiKeys, hashKey, type Keyring } from "../cluster/api-keys.ts";
import { type Grant, localUser, owner } from "../model/access.ts";
import { errorFor } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { isLoopback } from "./loopback.ts";
import type { Settings } from "./settings.ts";
import { isJwt, tokenExpired, tokenVerifier, type VerifiedToken, type VerifyToken } from "./tokens.ts";

/** What a request or connection presents, worked out once for all its operations. */
export interface Credentials {
  keyHash: string | undefined;
  /** Whose share of the memory budget it uses. All the tokens of one subject have one share. */
  callerId: string | undefined;
  /** The key itself if it is a JWT, and what it grants once it has been verified. */
  token: string | undefined;
  verified?: VerifiedToken;
  /** Why an open server must turn it away, if it must. */
  foreign: string | undefined;
}

/** Those of the program that a replica runs in. It has the database's own password, so it needs no key. */
export const ownProgram: Credentials = {
  keyHash: undefined,
  callerId: undefined,
  token: undefined,
  foreign: undefined,
};

export const awaitsVerification = ({ token, verified }: Credentials): boolean => Boolean(token && !verified);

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
  readonly #verifyToken: VerifyToken | undefined;

  constructor(settings: Settings, apiKeys: ApiKeys, log: Log) {
    this.#settings = settings;
    this.#apiKeys = apiKeys;
    this.#adminHash = settings.adminKey && hashKey(settings.adminKey);
    this.#verifyToken = tokenVerifier(settings, log);
    this.#mayBeOpen = !settings.adminKey && !this.#verifyToken && isLoopback(settings.host);
  }

  /** Throws if the server would be neither open nor have any key, or could be reached by guessing one. */
  async checkHasKey(): Promise<void> {
    const { adminKey, host } = this.#settings;
    if (adminKey && adminKey.length < minKeyLength && !isLoopback(host)) {
      throw new Error(
        `TICKETQ_ADMIN_KEY needs ${minKeyLength} characters to listen on ${host}. Try: openssl rand -hex 24`,
      );
    }
    if (
      this.#mayBeOpen ||
      this.#adminHash ||
      this.#verifyToken ||
      (await this.#apiKeys.keyring()).byHash.size > 0
    )
      return;
    throw new Error(
      `Set TICKETQ_ADMIN_KEY to listen on ${this.#settings.host}: only a server on loopback may run without a key.`,
    );
  }

  credentials(headers: IncomingHttpHeaders, authorization: unknown = headers.authorization): Credentials {
    const key = typeof authorization === "string" ? authorization.replace(/^Bearer +/i, "") : "";
    const keyHash = key ? hashKey(key) : undefined;
    return {
      keyHash,
      callerId: keyHash,
      token: this.#verifyToken && isJwt(key) ? key : undefined,
      foreign: whyForeign(headers, this.#settings.corsOrigins),
    };
  }

  /** Answers at once, with no statement, while this replica holds its lease and has no new token to verify. */
  admit(credentials: Credentials): Grant | Promise<Grant> {
    if (this.#isOwner(credentials)) return owner;
    if (credentials.token && !credentials.verified) return this.#admitToken(credentials, credentials.token);
    const keyring = this.#apiKeys.keyring();
    return keyring instanceof Promise
      ? keyring.then((loaded) => this.#judge(credentials, loaded))
      : this.#judge(credentials, keyring);
  }

  /** Throws if a caller would no longer be admitted. One whose token is still being verified is left to that. */
  recheck(credentials: Credentials, keyring: Keyring): void {
    if (!this.#isOwner(credentials) && !awaitsVerification(credentials)) this.#judge(credentials, keyring);
  }

  async #admitToken(credentials: Credentials, token: string): Promise<Grant> {
    const keyring = await this.#apiKeys.keyring();
    credentials.verified = await this.#verifyToken?.(token, keyring.now());
    credentials.callerId = credentials.verified?.grant.id;
    return this.#judge(credentials, keyring);
  }

  #judge({ keyHash, verified, foreign }: Credentials, keyring: Keyring): Grant {
    if (verified) {
      if (keyring.now() < verified.expiresAt) return verified.grant;
      throw tokenExpired();
    }
    if (this.#mayBeOpen && !keyring.everHadKey) {
      if (!foreign) return localUser;
      throw errorFor("NOT_LOCAL", `A server without keys refuses this request: ${foreign}.`);
    }
    const key = keyring.byHash.get(keyHash ?? "");
    if (key && (key.expiresAt === null || keyring.now() < key.expiresAt)) return key;
    throw errorFor("INVALID_KEY", "Send a valid key as `Authorization: Bearer <key>`.");
  }

  /** Hashes are compared, so timing says nothing of the key. */
  #isOwner(credentials: Credentials): boolean {
    const { keyHash } = credentials;
    return credentials === ownProgram || (keyHash !== undefined && keyHash === this.#adminHash);
  }
}
