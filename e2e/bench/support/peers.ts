import { join } from "node:path";
import { runNpm } from "../../../scripts/run.ts";

/** Installs a peer into a temporary folder, since it is no dependency. Resolves to its folder. */
export async function fetchPeer(
  { name, version }: { name: string; version: string },
  prefix: string,
): Promise<string> {
  const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--silent"];
  await runNpm(["install", `${name}@${version}`, ...flags]);

  return join(prefix, "node_modules", name);
}
