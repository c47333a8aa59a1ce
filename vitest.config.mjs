import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Nearly all of their time is spent in the processes that they start.
const INTEGRATION_TESTS = [
  "test/{auth,clients,config,daemon,lock,observability,runtime,serve,system,vendor}/**/*.test.ts",
  "test/cli/*/**/*.test.ts",
];

const project = (name, include, options = {}) => ({
  // A test that uses the library in process must not write to the audit log in the real home directory.
  test: {
    name,
    include,
    env: { MCPIN_AUDIT: "off" },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    isolate: false,
    // Built code needs no transformation by Vite.
    server: { deps: { external: [/\/dist\/lib\//, /\/out\/script\d+\.mjs$/] } },
    ...options,
  },
});

export default defineConfig({
  test: {
    // Most tests wait on child processes, so workers outnumber cores.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project("quick", ["src/**/*.test.ts", "test/**/*.test.ts"], {
        exclude: ["test/{consumer,corpus,services}/**", ...INTEGRATION_TESTS],
      }),
      project("integration", INTEGRATION_TESTS),
      project("corpus", ["test/corpus/**/*.test.ts"]),
      project("services", ["test/services/**/*.test.ts"]),
      project("consumer", ["test/consumer/**/*.test.ts"], {
        globalSetup: "test/consumer/support/global-setup.ts",
        setupFiles: "test/consumer/support/file-setup.ts",
        testTimeout: 600_000,
        hookTimeout: 600_000,
      }),
    ],
  },
});
