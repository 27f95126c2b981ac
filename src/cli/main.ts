#!/usr/bin/env node
import { handleStopSignals } from "./common/interruption.ts";

// This comes before the rest is even loaded, since a container's first process ignores a signal that it does not handle.
handleStopSignals();
await import("./program.ts");
