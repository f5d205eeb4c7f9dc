// Installs the working tree globally by each route, in a temporary folder, and tests the result:
// npm run test:install [-- tarball | git]
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inProject, manifest, projectRoot } from "../project.ts";
import { run, runNpm, runPackageBinary } from "../run.ts";
import { provideChromium } from "../setup/chromium.ts";
import { installIfStale } from "../setup/dependencies.ts";
import { announce, runTask } from "../task.ts";

/** Turns a copy of the sources into something that `npm install` takes. */
type Route = (sources: string) => Promise<string>;

const ROUTES: Record<string, Route> = { tarball: packTarball, git: commitToRepository };

await runTask(async () => {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !Object.hasOwn(ROUTES, name));
  if (unknown) throw new Error(`"${unknown}" is not a route.\nPass tarball, git or nothing.`);

  await installIfStale();
  await provideChromium();
  for (const [name, route] of Object.entries(ROUTES)) {
    if (asked.length === 0 || asked.includes(name)) await testRoute(name, route);
  }
});

async function testRoute(name: string, route: Route): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "pi-review-install-"));
  const sources = join(folder, "sources");
  const prefix = join(folder, "global prefix");

  try {
    announce(`installing from ${name}`);
    copySources(sources);
    const install = ["install", "--global", `--prefix=${prefix}`, await route(sources)];
    await runNpm(install, { cwd: folder, env: { npm_config_allow_git: "all" } });

    // The installed copy must need nothing from where it was built.
    rmSync(sources, { recursive: true });

    announce(`installed size: ${Math.round(bytesBeneath(prefix) / 1e6)} MB`);

    const binary = process.platform === "win32" ? "pi-review.cmd" : "bin/pi-review";
    await runPackageBinary("vitest", "vitest", ["run", "--project=install"], {
      env: { PI_REVIEW_BIN: join(prefix, binary) },
      output: "stdout",
    });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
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

async function packTarball(sources: string): Promise<string> {
  await runNpm(["pack", "--loglevel=warn"], { cwd: sources });
  return join(sources, `${manifest.name}-${manifest.version}.tgz`);
}

async function commitToRepository(sources: string): Promise<string> {
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgSign=false"];
  const options = settings.flatMap((setting) => ["-c", setting]);

  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
    ["commit", "--quiet", "--no-verify", "--message=Snapshot"],
  ]) {
    await run(`git ${args[0]}`, ["git", ...options, ...args], { cwd: sources });
  }
  return `git+${pathToFileURL(sources).href}`;
}
