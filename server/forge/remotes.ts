// Which host each of a repository's remotes is on.

import { homedir } from "node:os";
import { execa } from "execa";
import type { Repository } from "#server/pipeline/target/git/repository.ts";

const PROGRAM_TIMEOUT_MS = 10_000;

/** In a fork's clone, pull requests are those of `upstream`. `gh` and `glab` rank remotes so too. */
const PREFERRED_REMOTES = ["upstream", "github", "gitlab", "origin"];

/** Names and URLs, the likeliest home of pull requests first. */
export function inOrder(remotes: Map<string, string>): { name: string; url: string }[] {
  return [...new Set([...PREFERRED_REMOTES, ...remotes.keys()])].flatMap((name) => {
    const url = remotes.get(name);
    return url ? { name, url } : [];
  });
}

/** Of a URL, or of git's short form `user@host:path`. A local path has none. */
export function hostOf(url: string): string | undefined {
  const host = /^(?:[a-z+]+:\/\/)?(?:[^@/]*@)?([^:/]{2,})[:/]/i.exec(url)?.[1];
  const isLocal = /^file:/i.test(url) || !/^[^/]*:/.test(url);

  return isLocal ? undefined : host?.toLowerCase().replace(/^(?:www|ssh)\./, "");
}

/** The remotes' URLs by name. One that reaches one of `hosts` by an alias of git or ssh names it instead. */
export async function resolveRemotes(
  repository: Repository | undefined,
  hosts: string[],
  env: NodeJS.ProcessEnv,
): Promise<Map<string, string>> {
  const remotes = new Map(repository?.remotes);

  for (const [name, url] of remotes) {
    if (hosts.includes(hostOf(url) ?? "")) continue;

    const answer = await repository?.git.attempt(["remote", "get-url", "--", name]);
    const expanded = await expandSshAlias(answer?.stdout.toString().trim() || url, env);
    if (hosts.includes(hostOf(expanded) ?? "")) remotes.set(name, expanded);
  }

  return remotes;
}

/** `ssh -G` prints the settings for a host, and connects to nothing. */
async function expandSshAlias(url: string, env: NodeJS.ProcessEnv): Promise<string> {
  const [start, alias] =
    /^(?:ssh:\/\/|(?![a-z+]+:\/\/))(?:[^@/]*@)?(\w[\w.-]+)(?=[:/])/i.exec(url) ?? [];
  if (!start || !alias || !hostOf(url)) return url;

  const host = /^hostname (\S+)/m.exec((await outputOf("ssh", ["-G", alias], env)) ?? "")?.[1];
  return start.slice(0, -alias.length) + (host ?? alias) + url.slice(start.length);
}

export async function outputOf(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const { failed, stdout } = await execa(program, args, {
    // Windows looks for a program in the working directory, which may be the reviewed checkout.
    cwd: homedir(),
    env,
    extendEnv: false,
    stdin: "ignore",
    timeout: PROGRAM_TIMEOUT_MS,
    reject: false,
  });

  return failed ? undefined : stdout.trim();
}
