import type { Reporter, TestModule } from "vitest/node";

/** In CI everything is installed, so a skipped test is a failure. */
export default class NoSkips implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    for (const test of modules.flatMap((module) => [...module.children.allTests("skipped")])) {
      console.error(`Skipped in CI: ${test.fullName}`);
      process.exitCode = 1;
    }
  }
}
