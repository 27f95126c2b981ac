import { expect, test } from "vitest";
import { cellsIn, describeInChromium, fill, press, see } from "../support/browser.ts";
import { useDashboard } from "../support/dashboard.ts";

describeInChromium("the page of schedules", (open) => {
  const { replicas, client, show } = useDashboard(open);

  test("makes one, with its ticks in words, and runs, edits and removes it", async () => {
    const page = await show("?page=schedules", { timezoneId: "Asia/Tokyo" });
    await press(page, "New schedule");
    await fill(page, { "Schedule name": "digest", "Cron expression": "61 * * * *", "Ticket name": "send" });
    await press(page, "Save");
    await see(page, /^Cron expression /);
    await fill(page, {
      "Cron expression": "0 9 1 1 *",
      "Time zone": "Asia/Kolkata",
      Payload: '{"to": "all"}',
    });
    await see(page, "At 09:00, on day 1 of the month, only in January");
    await press(page, "Save");
    await expect
      .poll(async () => (await cellsIn(page, "All schedules"))[0]?.[2]?.match(/12:30:00/g))
      .toHaveLength(3);

    await press(page, "Run now: digest");
    await see(page, "Created the ticket.");
    expect(await replicas.b.list("default", "WAITING", "name payload")).toEqual([
      { name: "send", payload: { to: "all" } },
    ]);

    await press(page, "Edit digest");
    await fill(page, { Priority: "3" });
    await press(page, "Save");
    await expect
      .poll(() => client().schedules())
      .toMatchObject([
        { cron: "0 9 1 1 *", timezone: "Asia/Kolkata", ticket: { priority: 3, payload: { to: "all" } } },
      ]);
    await press(page, "Remove digest");
    await press(page, "Yes, remove");
    await see(page, "There are no schedules.");
  });

  test("replaces no schedule that the operator has not seen", async () => {
    await client().putSchedule({ name: "taken", cron: "0 0 1 1 *", ticket: { name: "old" } });
    const page = await show("?page=schedules");
    await press(page, "New schedule");
    await fill(page, { "Schedule name": "taken", "Cron expression": "0 0 2 2 *", "Ticket name": "new" });
    await press(page, "Save");
    await see(page, "Schedule name is that of another schedule");

    await press(page, "Close");
    await press(page, "Edit taken");
    await client().putSchedule({ name: "taken", cron: "0 0 1 1 *", ticket: { name: "changed" } });
    await press(page, "Save");
    await see(page, "Someone has changed or removed this schedule");
  });
});
