import { cpSync, existsSync, globSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { inProject } from "../project.ts";

/** The dashboard optimises no image, and these hold code for one platform only. */
const UNUSED = ["sharp", "@img", "@next/safe-image-optimization"];

/**
 * Next's package and its compiler take over 300 MB, of which the built dashboard needs a few. Those
 * go beside the pages, so that an installed copy does not depend on Next.
 */
export function keepNextRuntime(): void {
  const runtime = inProject(".next/node_modules");
  refuseLinkedExternals(runtime);

  renameSync(inProject(".next/standalone/node_modules"), runtime);
  rmSync(inProject(".next/standalone"), { recursive: true });
  for (const name of UNUSED) rmSync(`${runtime}/${name}`, { recursive: true, force: true });

  for (const manifest of globSync("{*,@*/*}/package.json", { cwd: runtime })) {
    const licences = globSync(`${dirname(manifest)}/[Ll][Ii][Cc]*`, {
      cwd: inProject("node_modules"),
    });
    for (const path of licences) cpSync(inProject("node_modules", path), `${runtime}/${path}`);
  }
}

/** Next reaches unbundled packages through symlinks, which `npm pack` silently drops. */
function refuseLinkedExternals(links: string): void {
  if (!existsSync(links)) return;

  throw new Error(
    `the dashboard imports ${readdirSync(links).join(", ")}, which an installed copy ` +
      "could not load.\nKeep that import out of app/, and reach it through the dashboard's host.",
  );
}
