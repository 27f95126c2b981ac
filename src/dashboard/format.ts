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

export function relative(instant: string): string {
  const ms = Date.parse(instant) - Date.now();
  if (Math.abs(ms) < 1000) return "now";
  const span = duration(Math.floor(Math.abs(ms) / 1000) * 1000);
  return ms > 0 ? `in ${span}` : `${span} ago`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
