import { setTimeout as sleep } from "node:timers/promises";
import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey } from "jose";
import { errorFor } from "../model/errors.ts";
import type { Log } from "../model/log.ts";

/** However many tokens name unknown keys, and however the provider answers, it is asked once in this time at most. */
const fetchEveryMs = 1000;

/** These say that the token is at fault, and not the provider. */
const tokenFaults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];

/** Finds the key that signed a token. jose keeps the keys for ten minutes, and asks again when a token names a new one. */
export function keyFinder(url: string, log: Log): JWTVerifyGetKey {
  let fetchedAt = Number.NEGATIVE_INFINITY;
  let lastFailure: string | undefined;
  const tooSoon = new Error("The last request for the keys has only just failed.");

  const keys = createRemoteJWKSet(new URL(url), {
    cooldownDuration: fetchEveryMs,
    // jose's cooldown follows only a request that succeeded.
    async [customFetch](...request) {
      if (performance.now() - fetchedAt < fetchEveryMs) throw tooSoon;
      fetchedAt = performance.now();
      return fetch(...request);
    },
  });

  /** A key may be newer than the last request, even if it is too soon for another. So that is waited for. */
  const findKey: JWTVerifyGetKey = async (header, token) => {
    const askedAt = performance.now();
    try {
      return await keys(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey) || fetchedAt >= askedAt) throw error;
      while (keys.coolingDown && fetchedAt < askedAt) await sleep(fetchEveryMs / 10);
      return keys(header, token);
    }
  };

  return async (header, token) => {
    try {
      const key = await findKey(header, token);
      if (keys.coolingDown) lastFailure = undefined;
      return key;
    } catch (error) {
      if (tokenFaults.some((kind) => error instanceof kind)) throw error;
      const reason =
        error instanceof Error ? [error.message, Object(error.cause).message].filter(Boolean).join(": ") : "";
      if (error !== tooSoon && reason !== lastFailure) {
        lastFailure = reason;
        log.warn({ reason }, "the keys at TICKETQ_JWKS_URL cannot be read");
      }
      throw errorFor(
        "JWKS_UNAVAILABLE",
        "The identity provider's keys cannot be read, so the token cannot be checked.",
      );
    }
  };
}
