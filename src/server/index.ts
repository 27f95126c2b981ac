export { createServer, type Server } from "./create-server.ts";
export type { ServerOptions } from "./settings.ts";
