import { createHmac } from "node:crypto";

// Signatures as the Standard Webhooks specification has them.

const variable = "TICKETQ_WEBHOOK_SECRET";
const minKeyBytes = 24;

/** Several secrets may be given with spaces between, so that one can be replaced without a gap. */
export function webhookSecrets(env: NodeJS.ProcessEnv): Buffer[] {
  return (env[variable] ?? "")
    .trim()
    .split(/\s+/)
    .map((secret) => {
      const [, base64 = ""] = /^(?:whsec_)?([A-Za-z0-9+/]+={0,2})$/.exec(secret) ?? [];
      const key = Buffer.from(base64, "base64");
      if (key.length >= minKeyBytes) return key;
      throw new Error(
        `--post needs ${variable}: whsec_ and then ${minKeyBytes} or more bytes in base64. Try: echo whsec_$(openssl rand -base64 32)`,
      );
    });
}

export function signatureHeaders(keys: Buffer[], id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const sign = (key: Buffer): string =>
    createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": keys.map((key) => `v1,${sign(key)}`).join(" "),
  };
}
