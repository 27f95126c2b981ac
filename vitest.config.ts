import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    projects: [
      {
        extends: true,
        test: { name: "all", include: [mode === "root" ? "test/**/*.root.ts" : "test/**/*.test.ts"] },
      },
      // The client's tests run a second time, with clients that call a replica in the same process.
      {
        extends: true,
        test: {
          name: "in process",
          include: mode === "root" ? [] : ["test/client/*.test.ts", "test/workflows/handlers.test.ts"],
          provide: { inProcess: true },
        },
      },
    ],
    globalSetup: "test/support/global-setup.ts",
    // The tests mostly wait for Postgres and for other processes, so even a small machine runs three files at once.
    // CI leaves a core free, since a slow spell there could make a test's wait run out.
    maxWorkers: Math.max(process.env.CI ? 1 : 3, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
    // The server under test must share one copy of graphql with its libraries.
    alias: [{ find: /^graphql$/, replacement: fileURLToPath(import.meta.resolve("graphql")) }],
    reporters: process.env.CI ? ["default", "./test/support/no-skips.ts"] : ["default"],
  },
}));
