import { createRequire } from "node:module";

/** The version of this copy of ticketq. */
export const { version: release }: { version: string } = createRequire(import.meta.url)("../../package.json");
