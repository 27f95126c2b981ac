import { hash } from "node:crypto";
import { errors, type JWTPayload, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { checkScope, type Grant, roles } from "../model/access.ts";
import { within } from "../model/checks.ts";
import { errorFor, hasCode, type TicketqError } from "../model/errors.ts";
import { limits } from "../model/limits.ts";
import type { Log } from "../model/log.ts";
import { parseShape } from "../model/shape.ts";
import type { Instant } from "../model/ticket.ts";
import { keyFinder } from "./jwks.ts";
import type { Settings } from "./settings.ts";

export interface VerifiedToken {
  grant: Grant;
  expiresAt: Instant;
}

/** The caller checks `expiresAt`, since it must do so again for as long as it holds the grant. */
export type VerifyToken = (token: string, now: Instant) => Promise<VerifiedToken>;

/** An API key has no dots. */
export const isJwt = (key: string): boolean => key.split(".", 4).length === 3;

export const tokenExpired = (): TicketqError => errorFor("TOKEN_EXPIRED", "The token has expired.");

const invalid = (problem: string): TicketqError =>
  errorFor("INVALID_TOKEN", `The token is refused: ${problem}`);

/** A provider whose clock is a little ahead issues tokens that are not valid yet. */
const clockToleranceSeconds = 5;

/** Providers drop an attribute that a user lacks, so "all" must be said. Otherwise that user would get every tenant's tickets. */
const namesOrAll = z.union(
  [z.array(z.string()), z.literal("*").transform(() => null)],
  'must be a list of names, or "*" for all',
);

const claimShape = z.strictObject({
  roles: z.array(z.enum(roles, `must be one of ${roles.join(", ")}`)),
  queues: namesOrAll.refine((names) => names?.length !== 0, 'must name a queue, or be "*" for all'),
  groups: namesOrAll.refine((names) => names?.length !== 0, 'must name a group, or be "*" for all'),
});

function grantOf(payload: JWTPayload, claimName: string): Grant {
  const scope = within([claimName], () => {
    const parsed = parseShape(claimShape, payload[claimName]);
    checkScope(parsed);
    return parsed;
  });
  const { queues, groups } = scope;
  // A renewed token has the same id, so it can repeat the requestIds of the one before.
  const identity = [
    payload.iss,
    payload.sub,
    ...[scope.roles, queues, groups].map((list) => list?.toSorted()),
  ];
  return {
    id: `token ${hash("sha256", JSON.stringify(identity), "base64")}`,
    roles: scope.roles,
    queues,
    groups,
  };
}

/** Checks the JWTs of the identity provider that the settings name, if they name one. */
export function tokenVerifier(settings: Settings, log: Log): VerifyToken | undefined {
  const { jwksUrl, jwtIssuer: issuer, jwtAudience: audience, jwtClaim = "ticketq" } = settings;
  if (!jwksUrl) return undefined;
  const keys = keyFinder(jwksUrl, log);
  // A signature takes longer to check than a create takes, and an HTTP caller sends the same one again and again.
  const known = new LRUCache<string, VerifiedToken>({
    maxSize: 8_000_000,
    sizeCalculation: (_, token) => token.length,
    ttl: 60_000,
  });

  return async (token, now) => {
    if (token.length > limits.tokenLength)
      throw invalid(`it may have ${limits.tokenLength} characters at most.`);
    const remembered = known.get(token);
    if (remembered) return remembered;
    try {
      const { payload } = await jwtVerify(token, keys, {
        issuer,
        audience,
        requiredClaims: ["exp", jwtClaim],
        currentDate: new Date(now),
        clockTolerance: clockToleranceSeconds,
      });
      const verified = { grant: grantOf(payload, jwtClaim), expiresAt: 1000 * (payload.exp ?? 0) };
      known.set(token, verified);
      return verified;
    } catch (error) {
      if (hasCode(error, "UNAVAILABLE")) throw error;
      if (error instanceof errors.JWTExpired) throw tokenExpired();
      throw invalid(error instanceof Error ? error.message.replace(/\.?$/, ".") : "it is malformed.");
    }
  };
}
