// Which pull request a user means, and which remote holds it.

import type { Address } from "#server/forge/forge.ts";
import { hostOf, inOrder } from "#server/forge/remotes.ts";
import { clip } from "#server/report/wording.ts";
import { UserError } from "#server/user-error.ts";
import { PUBLIC_HOST, type Server } from "./server.ts";

export interface RemoteContext extends Pick<Server, "host" | "isExplicit"> {
  /** URLs by name. */
  remotes: Map<string, string>;
  env: NodeJS.ProcessEnv;
}

const SLUG = /(?:^|[/:])((?!\.+\/)[\w.-]+\/(?!\.+\/?$)[\w.-]+?)(?:\.git)?\/?$/;
const NUMBER = /^#?([1-9]\d{0,9})$/;
const PAGE = /^\/([\w.-]+\/[\w.-]+)\/pull\/([1-9]\d{0,9})(?:\/|$)/;
const LOOPBACK = new Set(["127.0.0.1", "localhost", "[::1]"]);

/** Takes `12`, `#12` or the URL of any of a pull request's pages. */
export function readAddress(typed: string, context: RemoteContext): Address {
  const text = typed.trim();
  const digits = NUMBER.exec(text)?.[1];
  if (digits) return { repository: defaultRepository(context), number: Number(digits) };

  const url = URL.parse(/^https?:/i.test(text) ? text : `https://${text}`);
  const [, repository, number] = PAGE.exec(url?.pathname ?? "") ?? [];
  if (!url || !repository) {
    throw new UserError(
      `${JSON.stringify(clip(text, 200))} is not a pull request's number or URL.`,
      "Write it like 12, or give the address of its page on GitHub or GitLab.",
    );
  }

  // The token never goes to a host just because a link names it. A local proxy may serve any host.
  const { host } = context;
  if (url.hostname.replace(/^www\./, "") !== host && !LOOPBACK.has(host)) {
    throw new UserError(
      `that pull request is on ${url.hostname}, and the GitHub in use is ${host}.`,
      hostAdvice(url.hostname),
    );
  }
  return { repository, number: Number(number) };
}

/** The name of the remote to fetch from. Undefined if this is a clone of another repository. */
export function remoteOf(repository: string, context: RemoteContext): string | undefined {
  const ranked = rankRemotes(context);
  const own = ranked.find(({ slug }) => slug?.toLowerCase() === repository.toLowerCase());
  const isMirror = !ranked.some(({ isOnServer }) => isOnServer);

  return (own ?? (isMirror ? ranked[0] : undefined))?.name;
}

/** Where a remote's pull requests are opened, and from where. Undefined if it is on another server. */
export function repositoriesOf(
  remote: string,
  context: RemoteContext,
): { base: string; head: string } | undefined {
  const own = rankRemotes(context).find(({ name }) => name === remote);
  const isKnown = own?.isOnServer || LOOPBACK.has(context.host);

  return own?.slug && isKnown ? { base: defaultRepository(context), head: own.slug } : undefined;
}

function defaultRepository(context: RemoteContext): string {
  const { GH_REPO = "", GITHUB_REPOSITORY = "" } = context.env;
  const ranked = rankRemotes(context);

  checkRemoteHost(context);

  const repository = [
    slugOf(GH_REPO),
    ranked.find(({ isOnServer }) => isOnServer)?.slug,
    slugOf(GITHUB_REPOSITORY),
    // A mirror, or a clone on this machine.
    ...ranked.map(({ slug }) => slug),
  ].find(Boolean);
  if (repository) return repository;

  throw new UserError(
    "cannot tell which repository that number belongs to: no remote names one.",
    "Give the pull request's URL, or set GH_REPO to owner/name.",
  );
}

/** In a clone of another server, the number and perhaps the token belong to that server. */
function checkRemoteHost({ host, isExplicit, remotes, env }: RemoteContext): void {
  const hosts = [...remotes.values()].flatMap((url) => hostOf(url) ?? []);
  if (hosts.includes(host) || LOOPBACK.has(host) || (isExplicit && env.GH_REPO)) return;

  // If the user chose the server, a remote on any host but github.com may be a mirror of it.
  const other = isExplicit ? hosts.find((name) => name === PUBLIC_HOST) : hosts[0];
  if (!other) return;

  throw new UserError(
    `this repository's remote is on ${other}, and the GitHub in use is ${host}.`,
    `${hostAdvice(other)} If it is a mirror, give the pull request's URL.`,
  );
}

function hostAdvice(host: string): string {
  return `If you trust that server, set GH_HOST=${host}, or GITHUB_API_URL to its API; for GitLab, GITLAB_HOST=${host}.`;
}

function rankRemotes({ remotes, host }: RemoteContext): {
  name: string;
  slug?: string;
  isOnServer: boolean;
}[] {
  const ranked = inOrder(remotes).map(({ name, url }) => ({
    name,
    slug: slugOf(url),
    isOnServer: hostOf(url) === host,
  }));

  return ranked.toSorted((a, b) => Number(b.isOnServer) - Number(a.isOnServer));
}

function slugOf(url: string): string | undefined {
  return SLUG.exec(url.trim())?.[1];
}
