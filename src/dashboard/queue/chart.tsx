import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Minute } from "../api/queues.ts";
import { compact, count, duration } from "../format.ts";

export interface Line {
  field: Exclude<keyof Minute, "at">;
  label: string;
  /** A CSS variable that holds a six-digit colour. */
  color: string;
}

interface ChartProps {
  minutes: Minute[] | undefined;
  lines: Line[];
  unit: "tickets" | "ms";
}

const height = 120;
const steps = {
  tickets: [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]),
  ms: [
    1,
    5,
    20,
    100,
    500,
    ...[1, 2, 5, 10, 30, 60, 120, 300, 900, 1800, 3600, 21_600, 86_400, 864_000, 8_640_000].map(
      (seconds) => seconds * 1000,
    ),
  ],
};

const cssColor = (name: string): string => getComputedStyle(document.body).getPropertyValue(name);
const clock = (seconds: number): string => new Date(seconds * 1000).toTimeString().slice(0, 5);

function optionsFor(lines: Line[], unit: ChartProps["unit"], width: number): uPlot.Options {
  const format = unit === "ms" ? duration : compact;
  const axis: uPlot.Axis = {
    stroke: () => cssColor("--muted"),
    font: '11px "Inter Variable", system-ui',
    ticks: { show: false },
  };
  return {
    width,
    height,
    padding: [8, 14, 0, 0],
    legend: {
      markers: { width: 0, fill: (_, series) => (series > 0 ? `var(${lines[series - 1]?.color})` : "") },
    },
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_, _min, max) => [0, Math.max((max ?? 0) * 1.1, 4)] } },
    axes: [
      { ...axis, size: 22, space: 56, grid: { show: false }, values: (_, ticks) => ticks.map(clock) },
      {
        ...axis,
        size: 48,
        space: 24,
        incrs: steps[unit],
        grid: { stroke: () => cssColor("--line"), width: 1 },
        values: (_, ticks) => ticks.map((tick) => (tick ? format(tick) : "0")),
      },
    ],
    series: [
      {
        label: "At",
        value: (plot, at) =>
          plot.data[0].length > 0 ? clock(at ?? plot.data[0][plot.data[0].length - 1] ?? 0) : "",
      },
      ...lines.map(
        ({ label, color }): uPlot.Series => ({
          label,
          width: 1.5,
          stroke: () => cssColor(color),
          fill: () => `${cssColor(color)}14`,
          // A minute between two gaps has no line to stand on.
          points: { show: unit === "ms", size: 3, fill: () => cssColor(color) },
          value(plot, _value, series, index) {
            const values = plot.data[series] ?? [];
            const value = values[index ?? values.length - 1];
            return value == null ? "–" : (unit === "ms" ? duration : count)(value);
          },
        }),
      ),
    ],
  };
}

export function Chart({ minutes, lines, unit }: ChartProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const chart = new uPlot(
      optionsFor(lines, unit, element.clientWidth),
      [[], ...lines.map(() => [])],
      element,
    );
    plot.current = chart;
    const resizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    resizes.observe(element);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => chart.redraw();
    return () => {
      scheme.onchange = null;
      resizes.disconnect();
      chart.destroy();
    };
  }, [lines, unit]);

  useEffect(() => {
    if (!minutes) return;
    plot.current?.setData([
      minutes.map(({ at }) => Date.parse(at) / 1000),
      ...lines.map(({ field }) => minutes.map((minute) => minute[field])),
    ]);
  }, [minutes, lines]);

  return <div class="chart" ref={box} />;
}
