import { bullmqPostgres, bullmqRedis } from "./bullmq.ts";
import type { Contender } from "./contender.ts";
import { graphileWorker } from "./graphile-worker.ts";
import { pgBoss } from "./pg-boss.ts";
import { ticketqClient, ticketqInProcess } from "./ticketq-client.ts";
import { ticketqHttp } from "./ticketq-http.ts";
import { ticketqWebSocket } from "./ticketq-websocket.ts";

export const contenders: Contender[] = [
  ticketqInProcess,
  ticketqClient,
  ticketqWebSocket,
  ticketqHttp,
  graphileWorker,
  pgBoss,
  bullmqPostgres,
  bullmqRedis,
];
