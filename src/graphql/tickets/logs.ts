import { errorFor } from "../../model/errors.ts";
import { limits } from "../../model/limits.ts";
import type { LogLine } from "../../model/ticket.ts";
import { readLogs } from "../../queue/tickets/read-logs.ts";
import { builder } from "../builder.ts";
import { inTurn } from "../context.ts";
import { TicketType } from "./ticket.ts";

const LogLineType = builder.objectRef<LogLine>("LogLine").implement({
  fields: (t) => ({
    number: t.exposeInt("number", {
      description: "Counts the ticket's lines from 1, over all its attempts.",
    }),
    at: t.expose("at", { type: "DateTime", description: "When it was stored." }),
    attempt: t.exposeInt("attempt"),
    message: t.exposeString("message"),
  }),
});

/** About what a line adds to an answer besides its message. */
const lineBytes = 100;

builder.objectField(TicketType, "logs", (t) =>
  t.field({
    description:
      "The last lines that its workers logged in any attempt, oldest first. The latest 1,000 are kept.",
    type: [LogLineType],
    args: {
      last: t.arg.int({ required: true, defaultValue: 100 }),
      after: t.arg.int({
        required: true,
        defaultValue: 0,
        description: "Only the lines after the one with this number.",
      }),
    },
    resolve: (ticket, { last, after }, context) =>
      inTurn(context, async (db) => {
        if (context.logBytes > limits.answerBytes)
          throw errorFor(
            "TOO_LARGE",
            "The logs would not fit in one answer. Ask for fewer tickets or lines.",
          );
        const lines = await readLogs(db, ticket.insertionId, last, after);
        for (const { message } of lines) context.logBytes += Buffer.byteLength(message) + lineBytes;
        return lines;
      }),
  }),
);
