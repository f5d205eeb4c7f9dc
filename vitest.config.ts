import { globSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const UNIT_TESTS = "{app,cli,server,db,scripts}/**/*.test.ts";

/** Unit tests share their modules, which halves their time. One that mocks a module cannot. */
const MOCKING_TESTS = globSync(UNIT_TESTS).filter((file) =>
  readFileSync(file, "utf8").includes("vi.mock("),
);

export default defineConfig({
  plugins: [
    {
      name: "markdown-as-text",
      transform: (text, path) =>
        path.endsWith(".md") ? `export default ${JSON.stringify(text)};` : undefined,
    },
  ],
  test: {
    // Only there to end a test that hangs: on a busy machine, sound ones take up to a minute.
    testTimeout: 150_000,
    hookTimeout: 60_000,
    // Most tests wait on child processes more than they compute, so several share a core.
    maxWorkers: 3,
    tags: [
      { name: "extended", description: "Left out of `npm test`; `npm run test:extended` runs it." },
    ],
    projects: [
      {
        extends: true,
        test: { name: "unit", include: [UNIT_TESTS], exclude: MOCKING_TESTS, isolate: false },
      },
      { extends: true, test: { name: "mocking", include: MOCKING_TESTS } },
      { extends: true, test: { name: "cli", include: ["e2e/cli/**/*.test.ts"], isolate: false } },
      {
        extends: true,
        test: {
          name: "pi",
          include: ["e2e/pi/**/*.test.ts"],
          globalSetup: "e2e/support/packed-package.ts",
        },
      },
      // Needs Claude Code, Codex and no network, which `npm run test:hosts` provides.
      {
        extends: true,
        test: { name: "hosts", include: ["e2e/hosts/**/*.test.ts"] },
      },
      // Needs an installed copy in PI_REVIEW_BIN, which `npm run test:install` provides.
      {
        extends: true,
        test: { name: "install", include: ["e2e/install/**/*.test.ts", "e2e/cli/library.test.ts"] },
      },
    ],
  },
});
