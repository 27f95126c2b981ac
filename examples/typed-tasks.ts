// A producer and a worker in one program, with no server. It uses DATABASE_URL if that is set, and memory otherwise.
import { connect, defineTask } from "ticketq";
import { z } from "zod";

const countWords = defineTask({
  name: "count-words",
  queue: "texts",
  payload: z.object({ text: z.string().min(1) }),
  result: z.object({ words: z.number() }),
  defaults: { maxAttempts: 3 },
});

const databaseUrl = process.env.DATABASE_URL;
const client = await connect(databaseUrl ? { databaseUrl } : { memory: true });

client.workTasks([countWords.handler(({ payload }) => ({ words: payload.text.split(" ").length }))], {
  concurrency: 8,
});

const texts = client.task(countWords);
const { id } = await texts.create({ text: "most urgent first" }, { priority: 1 });
const { words } = await texts.result(id);
console.log(`Counted ${words} words.`);

await texts.create({ text: "" }).catch((error: Error) => console.log(`Refused: ${error.message}`));
await client.close();
