import { useEffect, useState } from "preact/hooks";

/** How far the database's clock is ahead of this computer's. */
let offsetMs = 0;

export function setServerTime(instant: string): void {
  const measured = Date.parse(instant) - Date.now();
  // A smaller difference is more likely the time that the answer took.
  offsetMs = Math.abs(measured) > 3000 ? measured : 0;
}

export const serverTime = (): number => Date.now() + offsetMs;

const ticks = new EventTarget();
setInterval(() => document.hidden || ticks.dispatchEvent(new Event("tick")), 1000);

/** Renders its component again every second. */
export function useTicks(): void {
  const [, setCount] = useState(0);
  useEffect(() => {
    const count = (): void => setCount((before) => before + 1);
    ticks.addEventListener("tick", count);
    return () => ticks.removeEventListener("tick", count);
  }, []);
}
