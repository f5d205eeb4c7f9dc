// Runs each install line of the README as it is typed, with npm 11 and 12, and tests the result:
// npm run test:install [-- 11 | 12]
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { inProject, manifest, projectRoot } from "../project.ts";
import { run, runNpm, runPackageBinary } from "../run.ts";
import { provideChromium } from "../setup/chromium.ts";
import { installIfStale } from "../setup/dependencies.ts";
import { announce, runTask } from "../task.ts";

const NPM_VERSIONS = ["11", "12"];
const LINES =
  readFileSync(inProject("README.md"), "utf8").match(/^(npm pack.*)?npm install -g .*/gm) ?? [];

/** `npm run` passes its own settings on. Only those that reach the registry are kept. */
const NPM_VARIABLE = /^npm_(?!config_(.*registry|cache|userconfig|cafile|.*proxy)$)/i;

await runTask(async () => {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !NPM_VERSIONS.includes(name));
  if (unknown) throw new Error(`"${unknown}" is not a version of npm.\nPass 11, 12 or nothing.`);
  if (LINES.length === 0) throw new Error("the README has no install line.");

  await installIfStale();
  await provideChromium();

  const folder = mkdtempSync(join(tmpdir(), "pi-review-install-"));
  try {
    const versions = asked.length > 0 ? asked : NPM_VERSIONS;
    const results = await Promise.allSettled(
      versions.map((version) => installAll(version, join(folder, version))),
    );

    for (const result of results) {
      if (result.status === "rejected") throw result.reason;
      for (const prefix of result.value) await testCopy(prefix);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
});

/** Resolves to the prefix of each line's copy. */
async function installAll(version: string, folder: string): Promise<string[]> {
  const sources = join(folder, "sources");
  copySources(sources);
  await commit(sources);
  await runNpm(
    ["install", `--prefix=${join(folder, "npm")}`, "--loglevel=error", `npm@${version}`],
    { cwd: folder },
  );

  const tarball = join(sources, `${manifest.name}-${manifest.version}.tgz`);
  const server = createServer((_request, response) => response.end(readFileSync(tarball)));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");

  const inherited = Object.keys(process.env).filter((name) => NPM_VARIABLE.test(name));
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    PATH: [join(folder, "npm/node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(
      delimiter,
    ),
    PI_REVIEW_REPOSITORY: pathToFileURL(sources).href,
    PI_REVIEW_TARBALL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/pi-review.tgz`,
  };

  const prefixes: string[] = [];
  for (const line of LINES) {
    const prefix = join(folder, `global prefix ${prefixes.length + 1}`);
    announce(`with npm ${version}: ${line}`);
    await run(`"${line}" with npm ${version}`, ["sh", "-ec", line], {
      cwd: sources,
      env: { ...env, npm_config_prefix: prefix },
    });
    prefixes.push(prefix);
  }

  // An installed copy must need nothing from where it was built.
  server.close();
  rmSync(sources, { recursive: true });
  return prefixes;
}

async function testCopy(prefix: string): Promise<void> {
  announce(`testing ${prefix}, of ${Math.round(bytesBeneath(prefix) / 1e6)} MB`);
  await runPackageBinary("vitest", "vitest", ["run", "--project=install"], {
    env: { PI_REVIEW_BIN: join(prefix, "bin/pi-review") },
    output: "stdout",
  });
}

function bytesBeneath(folder: string): number {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

/** What a fresh clone would hold if everything were committed now. */
function copySources(destination: string): void {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const paths = execFileSync("git", list, { cwd: projectRoot, encoding: "utf8" }).split("\0");

  for (const path of paths.filter((path) => path && existsSync(inProject(path)))) {
    cpSync(inProject(path), join(destination, path));
  }
}

async function commit(sources: string): Promise<void> {
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgSign=false"];
  const options = settings.flatMap((setting) => ["-c", setting]);

  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
    ["commit", "--quiet", "--no-verify", "--message=Snapshot"],
  ]) {
    await run(`git ${args[0]}`, ["git", ...options, ...args], { cwd: sources });
  }
}
