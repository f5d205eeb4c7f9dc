// Chooses between GitHub and GitLab, and loads only the one that is needed.

import type { Repository } from "#server/pipeline/target/git/repository.ts";
import type { Forge } from "./forge.ts";
import * as github from "./github/server.ts";
import * as gitlab from "./gitlab/address.ts";
import { hostOf, inOrder, resolveRemotes } from "./remotes.ts";

/** The base can be guessed without the forge, so a review does not wait long for it. */
const BASE_TIMEOUT_MS = 3000;

interface Place {
  /** A URL needs no checkout. */
  repository: Repository | undefined;
  env: NodeJS.ProcessEnv;
}

interface Servers {
  hub: github.Server & Pick<gitlab.Context, "remotes" | "env">;
  lab: gitlab.Context;
}

/** `typed` is a number or a URL. Nothing is sent yet. */
export async function openForge(typed: string, place: Place): Promise<Forge> {
  const servers = await findServers(place);
  const isGitLab =
    gitlab.namesMergeRequest(typed) || (!typed.includes("/") && prefersGitLab(servers));

  return isGitLab
    ? (await import("./gitlab/forge.ts")).openPullRequest(typed, servers.lab)
    : (await import("./github/forge.ts")).openPullRequest(typed, servers.hub);
}

/** The base branch of a pushed branch's open pull request. Throws if the forge does not answer. */
export async function findPullRequestBase(
  branch: { remote: string; branch: string },
  place: Place,
): Promise<string | undefined> {
  const servers = await findServers(place);
  const pushed = { ...branch, timeoutMs: BASE_TIMEOUT_MS };

  return prefersGitLab(servers)
    ? (await import("./gitlab/forge.ts")).findBase(pushed, servers.lab)
    : (await import("./github/forge.ts")).findBase(pushed, servers.hub);
}

async function findServers({ repository, env }: Place): Promise<Servers> {
  const [hub, lab] = [github.chooseServer(env), gitlab.chooseServer(env)];
  const remotes = await resolveRemotes(repository, [hub.host, lab.host], env);

  return { hub: { ...hub, remotes, env }, lab: { ...lab, remotes, env } };
}

/** By the pipeline that is running, else the first remote on either, else the one that is set up. */
function prefersGitLab({ hub, lab }: Servers): boolean {
  if (lab.env.CI_MERGE_REQUEST_IID || lab.env.GITLAB_REPO) return true;
  if (hub.env.GH_REPO) return false;

  const hosts = inOrder(lab.remotes).map(({ url }) => hostOf(url));
  const host = hosts.find((name) => name === hub.host || name === lab.host);
  return host ? host === lab.host : lab.isExplicit && !hub.isExplicit;
}
