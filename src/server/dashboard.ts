import type { RequestListener, ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import serveStatic from "serve-static";
import { pathOf, reply } from "./routes.ts";

/** The same folder whether this file runs from src/ or from dist/. */
const folder = fileURLToPath(new URL("../../dist/dashboard", import.meta.url));

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

function setHeaders(response: ServerResponse, path: string): void {
  response.setHeader("content-security-policy", contentSecurityPolicy);
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("referrer-policy", "no-referrer");
  // All but the page have a hash of their content in their names.
  response.setHeader(
    "cache-control",
    /\.(js|css|svg|woff2)$/.test(path) ? "max-age=31536000, immutable" : "no-cache",
  );
}

/** The files hold no data, so they need no key. */
export function dashboardRoute(): RequestListener {
  // npm gives every file one date, so validators made from dates would outlive an upgrade.
  const serve = serveStatic(folder, {
    setHeaders,
    etag: false,
    lastModified: false,
    acceptRanges: false,
    redirect: false,
  });
  return (request, response) =>
    serve(request, response, () => {
      const unbuilt = request.method === "GET" && pathOf(request) === "/";
      reply(
        response,
        404,
        unbuilt ? "The dashboard is not built. Run `npm run build`." : "Not found. The API is at /graphql.",
      );
    });
}
