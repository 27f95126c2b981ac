import { AsyncLocalStorage } from "node:async_hooks";
import { hostname } from "node:os";
import type { StepContext } from "../workflows/workflow.ts";

export const stepContext: StepContext = new AsyncLocalStorage<object>();

export const processName = (): string => `${hostname().slice(0, 200)}:${process.pid}`;
