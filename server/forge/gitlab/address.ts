// Which GitLab to ask, and which merge request a user means. Only the user's environment chooses
// the server: a remote or a link may name any host.

import type { Address } from "#server/forge/forge.ts";
import { hostOf, inOrder } from "#server/forge/remotes.ts";
import { clip } from "#server/report/wording.ts";
import { UserError } from "#server/user-error.ts";

export interface Server {
  /** Where its pages are, with no final slash. A self-managed one may be under a path. */
  site: string;
  /** The same for its API, without `/api/v4`. */
  api: string;
  /** Of its git remotes. */
  host: string;
  /** False if it is gitlab.com only by default. */
  isExplicit: boolean;
}

export interface Context extends Server {
  /** URLs by name. */
  remotes: Map<string, string>;
  env: NodeJS.ProcessEnv;
}

const NUMBER = /^[!#]?([1-9]\d{0,9})$/;
const PAGE = /^\/(.+?)(?:\/-)?\/merge_requests\/([1-9]\d{0,9})(?:[/.]|$)/;
const PROJECT = /^\w[\w.+-]*(\/\w[\w.+-]*)+$/;

/** `GITLAB_HOST`, then the server whose pipeline is running, then gitlab.com. */
export function chooseServer(env: NodeJS.ProcessEnv): Server {
  const own = readUrl("GITLAB_HOST", env);
  const pipelineApi = own ? undefined : readUrl("CI_API_V4_URL", env);
  const named = own ?? readUrl("CI_SERVER_URL", env) ?? pipelineApi;
  const site = named ?? "https://gitlab.com";

  return {
    site,
    api: pipelineApi ?? site,
    host: new URL(site).hostname,
    isExplicit: Boolean(named),
  };
}

export function namesMergeRequest(typed: string): boolean {
  return /^\s*!\d|\/merge_requests\//.test(typed);
}

/** Takes `12`, `!12` or the URL of any of a merge request's pages. */
export function readAddress(typed: string, context: Context): Address {
  const text = typed.trim();
  const digits = NUMBER.exec(text)?.[1];
  if (digits) return { repository: defaultProject(context), number: Number(digits) };

  const site = new URL(context.site);
  const url = URL.parse(/^https?:/i.test(text) ? text : `${site.protocol}//${text}`);
  const [, path, number] = PAGE.exec(url?.pathname ?? "") ?? [];
  const repository = path && projectAt(path, context);
  if (!url || !repository) {
    throw new UserError(
      `${JSON.stringify(clip(text, 200))} is not a merge request's number or URL.`,
      "Write it like 12, or https://gitlab.com/group/project/-/merge_requests/12.",
    );
  }

  if (url.host.replace(/^www\./, "") !== site.host.replace(/^www\./, "")) {
    throw new UserError(
      `that merge request is on ${url.host}, and the GitLab in use is ${site.host}.`,
      `If you trust that server, set GITLAB_HOST=${url.host}, and GITLAB_TOKEN to a token for it.`,
    );
  }
  return { repository, number: Number(number) };
}

/** The remotes on this server, each with its project. */
export function projectsOf(context: Context): { name: string; project: string }[] {
  return inOrder(context.remotes).flatMap(({ name, url }) => {
    const path = /^(?:[a-z+]+:\/\/[^/]+\/|[^/:]+:\/?)(.+?)(?:\.git)?\/?$/i.exec(url.trim())?.[1];
    const project = path && hostOf(url) === context.host && projectAt(path, context);
    return project ? { name, project } : [];
  });
}

/** The remote, or else the URL, to fetch a project's commits from. */
export function sourceOf(project: string, context: Context): string {
  const onServer = projectsOf(context);
  const own = onServer.find((one) => one.project.toLowerCase() === project.toLowerCase());
  const mirror = onServer.length === 0 ? inOrder(context.remotes)[0] : undefined;

  return (own ?? mirror)?.name ?? `${context.site}/${project}.git`;
}

export function defaultProject(context: Context): string {
  checkRemoteHost(context);

  const { GITLAB_REPO, CI_MERGE_REQUEST_PROJECT_PATH, CI_PROJECT_PATH } = context.env;
  const names = [
    GITLAB_REPO,
    CI_MERGE_REQUEST_PROJECT_PATH,
    projectsOf(context)[0]?.project,
    CI_PROJECT_PATH,
  ];
  const project = names.find((name) => name && PROJECT.test(name));
  if (project) return project;

  throw new UserError(
    `cannot tell which project that number belongs to: no remote is on ${context.host}.`,
    "Give the merge request's URL, or set GITLAB_HOST to your server, or GITLAB_REPO to group/project.",
  );
}

/** The token of a clone's own server must not go to gitlab.com for want of `GITLAB_HOST`. */
function checkRemoteHost({ host, isExplicit, remotes }: Context): void {
  const hosts = inOrder(remotes).flatMap(({ url }) => hostOf(url) ?? []);
  if (isExplicit || hosts.length === 0 || hosts.includes(host)) return;

  throw new UserError(
    `this repository's remote is on ${hosts[0]}, and the GitLab in use is ${host}.`,
    `If you trust that server, set GITLAB_HOST=${hosts[0]}. If it is a mirror, give the merge request's URL.`,
  );
}

/** Groups nest, so a project is the whole path but for the server's own. */
function projectAt(path: string, { site }: Server): string | undefined {
  const prefix = `${new URL(site).pathname.slice(1)}/`;
  const project = prefix !== "/" && path.startsWith(prefix) ? path.slice(prefix.length) : path;
  return PROJECT.test(project) ? project : undefined;
}

function readUrl(variable: string, env: NodeJS.ProcessEnv): string | undefined {
  const text = env[variable]?.trim();
  if (!text) return undefined;

  const url = URL.parse(text.includes("://") ? text : `https://${text}`);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.search) {
    return (url.origin + url.pathname).replace(/(\/api\/v4)?\/*$/, "");
  }
  throw new UserError(
    `${variable} is not a host name or an http address.`,
    "Set it like gitlab.example.com.",
  );
}
