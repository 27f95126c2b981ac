import { TicketqError } from "../model/errors.ts";
import { describeError } from "./errors.ts";

const untrustedIssuer = [
  "SELF_SIGNED_CERT_IN_CHAIN",
  "DEPTH_ZERO_SELF_SIGNED_CERT",
  "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
  "UNABLE_TO_GET_ISSUER_CERT_LOCALLY",
  "UNABLE_TO_GET_ISSUER_CERT",
];

/** Says why a connection to this URL failed, and which setting mends it. It never quotes the URL. */
export function explainConnectionFailure(error: unknown, url: string | undefined): string {
  const { reason } = describeError(error);
  const { code }: { code?: string } = Object(error instanceof TicketqError ? error.cause : error);
  if (code === "ERR_INVALID_URL") return `${reason}. Percent-encode any # / ? or @ in the password.`;
  if (untrustedIssuer.includes(code ?? "")) {
    return `its TLS certificate is not signed by an authority that Node trusts (${reason}). Add sslmode=verify-full&sslrootcert=/path/to/ca.pem to the URL, or sslmode=no-verify to encrypt without checking the certificate.`;
  }
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    return `its TLS certificate is for another host (${reason}). Use the host that it names, or add uselibpqcompat=true&sslmode=verify-ca to the URL to check only who signed it.`;
  }
  // Postgres refuses with 28000, and PgBouncer with 08P01. Their texts may be in any language.
  if ((code === "28000" || code === "08P01") && !/[?&]ssl(mode=(?!disable)|=)/.test(url ?? "")) {
    return `${reason}. The connection had no TLS: if the server takes only TLS, add sslmode=verify-full to the URL.`;
  }
  // pg gives this error no code.
  if (reason === "The server does not support SSL connections") {
    return `${reason}. Turn TLS on there, or put sslmode=disable in the URL.`;
  }
  return reason;
}
