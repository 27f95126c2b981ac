const exact = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const count = (value: number): string => exact.format(value);

export const compact = (value: number): string => (value < 10_000 ? count(value) : short.format(value));

export const plural = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const label = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).toLowerCase();

export function duration(ms: number | null): string {
  if (ms === null) return "–";
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const rest = (value: number, unit: string): string => (value ? ` ${value}${unit}` : "");
  if (seconds < 10) return `${Math.floor(ms / 100) / 10}s`;
  if (seconds < 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m${rest(seconds % 60, "s")}`;
  if (hours < 24) return `${hours}h${rest(minutes % 60, "m")}`;
  return `${Math.floor(hours / 24)}d${rest(hours % 24, "h")}`;
}

export function relative(instant: string, now: number): string {
  const ms = Date.parse(instant) - now;
  if (Math.abs(ms) < 1000) return "now";
  const span = duration(Math.floor(Math.abs(ms) / 1000) * 1000);
  return ms > 0 ? `in ${span}` : `${span} ago`;
}

const clockTime = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" } as const;
const today = new Intl.DateTimeFormat("en", clockTime);
const thisYear = new Intl.DateTimeFormat("en", { ...clockTime, month: "short", day: "numeric" });
const anyYear = new Intl.DateTimeFormat("en", {
  ...clockTime,
  month: "short",
  day: "numeric",
  year: "numeric",
});

/** The time in this computer's zone, with as much of the date as it takes. */
export function exactTime(instant: string, now: number): string {
  const [date, present] = [new Date(instant), new Date(now)];
  if (date.toDateString() === present.toDateString()) return today.format(date);
  return (date.getFullYear() === present.getFullYear() ? thisYear : anyYear).format(date);
}

export const shortId = (id: string): string => id.slice(0, 8);

/** Programs colour their output for a terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
export const withoutColours = (text: string): string => text.replace(/\x1b\[[0-9;]*[A-Za-z]/g, "");

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
