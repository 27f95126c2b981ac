// Splits each document into pages, reads them, waits for a person's review, and merges the texts.
// Start a server first: npm start
import { createClient } from "ticketq/client";

const client = createClient({
  url: process.env.TICKETQ_URL ?? "http://127.0.0.1:4000/graphql",
  key: process.env.TICKETQ_KEY,
});
const day = 86_400_000;

function split(document: string): string[] {
  console.log("Splitting the document.");
  return document.split("|");
}

const read = (page: string): string => page.toUpperCase();
const merge = (texts: string[]): string => texts.join(" ");

client.work<string>("uploads", async ({ payload }, job) => {
  const pages = await job.step("split", () => split(payload));
  const inputs = pages.map((page) => ({ name: "ocr", payload: page }));
  const texts = await job.children<string>("ocr", inputs, { queue: "ocr" });
  const { approved } = await job.waitForSignal("review", { timeoutMs: 7 * day });
  await job.sleep("cool-off", 100);
  return approved ? merge(texts) : null;
});

client.work<string>("ocr", ({ payload }) => read(payload), { concurrency: 4 });

process.once("SIGINT", () => void client.close());
