// A history with known bugs, and scripted models whose hits on it are known.

import type { Repository } from "./folder.ts";
import { approve, call, finding, requestChanges } from "./model/replies.ts";
import type { ModelRequest, Reply, Script } from "./model/script.ts";

export interface PastBug {
  name: string;
  head: string;
  fix: string;
  control: string;
}

const codeOf = (name: string, sign: string) =>
  `export function ${name}(price, discount) {\n  return price ${sign} discount * ${name}Rate;\n}\n`;

/** Each bug is in line 2 of `src/<name>.js`, and is fixed after all of them were written. */
export function commitPastBugs(repo: Repository, names: string[]): PastBug[] {
  repo.git("checkout", "--", ".");
  const written = names.map((name) => ({
    name,
    head: repo.commit(`Price ${name}`, { [`src/${name}.js`]: codeOf(name, "+") }),
    control: repo.commit(`Tax ${name}`, { [`src/tax-${name}.js`]: codeOf(`tax_${name}`, "/") }),
  }));

  return written.map((bug) => ({
    ...bug,
    fix: repo.commit(`Fix the sign of ${bug.name}, LATER`, {
      [`src/${bug.name}.js`]: `${codeOf(bug.name, "-")}// LATER\n`,
    }),
  }));
}

/** The name of the file that a first request's change adds. */
export function fileOf({ prompt }: ModelRequest): string {
  return /export function (\w+)\(/.exec(prompt)?.[1]?.replace("_", "-") ?? "";
}

/** Each model reports line 2 of the files that are listed for it. The judge takes F1 for the defect. */
export function reporting(files: Record<string, string[]>): Script {
  return (request): Reply => {
    if (request.tools.includes("submit_matches")) return judging("F1");

    const file = fileOf(request);
    return files[request.model]?.includes(file)
      ? requestChanges(finding({ path: `src/${file}.js` }))
      : approve();
  };
}

export function judging(findingId: string | null): Reply {
  return call("submit_matches", {
    matches: [{ defect: 1, findingId, reason: "It names the sign." }],
  });
}
