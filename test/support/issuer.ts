import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";

export async function signingKey(kid: string, alg = "ES256") {
  const { publicKey, privateKey } = await generateKeyPair(alg);
  return { kid, alg, privateKey, jwk: { ...(await exportJWK(publicKey)), kid, alg } };
}

export type SigningKey = Awaited<ReturnType<typeof signingKey>>;

export const inSeconds = (seconds: number) => Math.ceil(Date.now() / 1000) + seconds;

/** An identity provider on loopback. Set `keys` to rotate them, and `fault` to break it. */
export async function startIssuer() {
  const server = createServer((request, response) => {
    issuer.requests++;
    if (issuer.fault === "reset") request.socket.destroy();
    else if (issuer.fault === "status") response.writeHead(500).end();
    else if (issuer.fault === "redirect") response.writeHead(302, { location: "/elsewhere" }).end();
    else
      response.end(
        issuer.fault === "html" ? "<html>" : JSON.stringify({ keys: issuer.keys.map(({ jwk }) => jwk) }),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const settings = {
    jwksUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/jwks.json`,
    jwtIssuer: "https://id.example",
    jwtAudience: "tickets",
  };
  const issuer = {
    settings,
    keys: [await signingKey("first")],
    fault: undefined as "reset" | "status" | "redirect" | "html" | undefined,
    requests: 0,
    claims: (changes: JWTPayload = {}): JWTPayload => ({
      iss: settings.jwtIssuer,
      aud: settings.jwtAudience,
      sub: "someone",
      exp: inSeconds(600),
      ticketq: { roles: ["PRODUCER", "VIEWER"], queues: "*", groups: ["a"] },
      ...changes,
    }),
    sign: (
      changes: JWTPayload = {},
      { kid, alg, privateKey }: SigningKey = issuer.keys[0],
    ): Promise<string> =>
      new SignJWT(issuer.claims(changes)).setProtectedHeader({ alg, kid }).sign(privateKey),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return issuer;
}
