// Which GitHub to ask, and with which token. Only the user's environment chooses the server: a
// remote or a link may name any host.

import { checkToken } from "#server/forge/failure.ts";
import { outputOf } from "#server/forge/remotes.ts";
import { UserError } from "#server/user-error.ts";

export const PUBLIC_HOST = "github.com";

export interface Server {
  apiUrl: URL;
  /** The host of its pages and its git remotes. */
  host: string;
  /** False if it is github.com only by default. */
  isExplicit: boolean;
  /** The variables that may hold its token, in order. */
  tokenVariables: string[];
}

export interface Token {
  token?: string;
  /** Where the token came from. Without one, only public repositories can be read. */
  tokenSource?: string;
}

const CLOUD_TOKENS = ["GITHUB_TOKEN", "GH_TOKEN"];
const ENTERPRISE_TOKENS = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const CLOUD_HOST = /^github\.com$|\.ghe\.com$/;

/** `GITHUB_API_URL`, then the host in `GH_REPO`, then `GH_HOST`, then github.com. */
export function chooseServer(env: NodeJS.ProcessEnv): Server {
  const api = env.GITHUB_API_URL?.trim();
  const ofRepository = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/]+)\/[^/]+\/[^/]+\/?$/.exec(
    env.GH_REPO ?? "",
  );
  const named = ofRepository?.[1] ?? env.GH_HOST?.trim();

  const apiUrl = api ? readApiUrl(api) : apiOfHost(named || PUBLIC_HOST);
  const host = apiUrl.hostname.replace(/^api\./, "");

  // As `gh` does, keep github.com's token from other servers. But a workflow on such a server
  // sets GITHUB_API_URL, and has its token in GITHUB_TOKEN.
  const enterpriseTokens = api ? [...ENTERPRISE_TOKENS, ...CLOUD_TOKENS] : ENTERPRISE_TOKENS;
  const tokenVariables = CLOUD_HOST.test(host) ? CLOUD_TOKENS : enterpriseTokens;

  return { apiUrl, host, isExplicit: Boolean(api || named), tokenVariables };
}

function readApiUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.search) return url;

  throw new UserError(
    "GITHUB_API_URL is not the http or https address of an API.",
    "Set it like https://github.example.com/api/v3, or unset it for https://api.github.com.",
  );
}

function apiOfHost(text: string): URL {
  const url = URL.parse(`https://${text.replace(/^https:\/\//i, "")}`);
  if (!url || url.href !== `${url.origin}/`) {
    throw new UserError(
      "GH_HOST, or the start of GH_REPO, is not a host name.",
      "Set it like github.example.com.",
    );
  }

  const host = url.host.replace(/^(www|api)\.(?=github\.com$)/, "");
  return new URL(CLOUD_HOST.test(host) ? `https://api.${host}` : `https://${host}/api/v3`);
}

export async function findToken(server: Server, env: NodeJS.ProcessEnv): Promise<Token> {
  const variable = server.tokenVariables.find((name) => env[name]?.trim());
  const tokenSource = variable ?? "`gh auth token`";
  const token = variable
    ? env[variable]?.trim()
    : await outputOf("gh", ["auth", "token", "--hostname", server.host], env);
  return token ? { token: checkToken(token, tokenSource), tokenSource } : {};
}

export function tokenAdvice({ tokenVariables }: Server): string {
  return `Set ${tokenVariables.slice(-2).join(" or ")}, or run \`gh auth login\`.`;
}
