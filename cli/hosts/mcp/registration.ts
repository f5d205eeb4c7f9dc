// Registers the MCP server in each agent, and removes it.

import { join } from "node:path";
import { AGENTS, type AgentName, agentHomeOf, codexFile } from "#cli/hosts/install/agents.ts";
import { changeSettings, settingsFile } from "#cli/hosts/install/settings-file.ts";
import { attempt, tell } from "#cli/hosts/install/step.ts";
import { CLI_FILE } from "#server/config/installation.ts";
import { resolveUserPath } from "#server/config/paths.ts";
import { KEY_VARIABLES } from "#server/pi/advice.ts";
import { changeCodexServer } from "./codex-config.ts";

/** One file's part in a registration. */
interface Entry {
  what: string;
  file: string;
  /** Each returns whether the file changed. */
  add(): boolean;
  remove(): boolean;
}

const NAME = "pi-review";
const PERMISSION = `mcp__${NAME}`;
const COMMAND = { command: process.execPath, args: [CLI_FILE, "mcp"] };

/** Codex hands a server only the variables that its entry names. */
const PASSED_VARIABLES =
  `ANTHROPIC_BASE_URL OPENAI_BASE_URL GOOGLE_GEMINI_BASE_URL CLAUDE_CONFIG_DIR
  PI_CODING_AGENT_DIR PI_OFFLINE PI_REVIEW_DATA_DIR XDG_CONFIG_HOME GITHUB_TOKEN GH_TOKEN GH_HOST
  GITLAB_TOKEN GITLAB_HOST
  HTTPS_PROXY https_proxy NO_PROXY no_proxy NODE_EXTRA_CA_CERTS`.split(/\s+/);

/** Resolves to whether each step succeeded. */
export function registerServer(agents: AgentName[]): Promise<boolean[]> {
  return forEachEntry(agents, ({ what, file, add }) =>
    add() ? `wrote ${what} to ${file}` : `${what} is up to date in ${file}`,
  );
}

export function unregisterServer(agents: AgentName[]): Promise<boolean[]> {
  return forEachEntry(
    agents,
    ({ what, file, remove }) => remove() && `removed ${what} from ${file}`,
  );
}

async function forEachEntry(
  agents: AgentName[],
  act: (entry: Entry) => string | false,
): Promise<boolean[]> {
  const steps: boolean[] = [];

  for (const agent of agents) {
    for (const entry of entriesOf(agent, process.env)) {
      const step = (): void => {
        const done = act(entry);
        if (done) tell(`${AGENTS[agent].label}: ${done}`);
      };
      steps.push(await attempt(`change ${entry.file}`, step));
    }
  }
  return steps;
}

function entriesOf(agent: AgentName, env: NodeJS.ProcessEnv): Entry[] {
  switch (agent) {
    case "claude-code": {
      const file = join(resolveUserPath(env.CLAUDE_CONFIG_DIR?.trim() || "~"), ".claude.json");
      return [jsonServer(file), claudePermission(settingsFile(env))];
    }
    case "codex":
      return [codexServer(codexFile("config.toml", env), env)];
    case "cursor":
      return [jsonServer(join(agentHomeOf(agent, env), "mcp.json"))];
    case "pi":
      return [];
  }
}

function jsonServer(file: string): Entry {
  return {
    what: "the MCP server",
    file,
    add: () =>
      changeSettings(file, (settings) => {
        const own = { ...settings.mcpServers?.[NAME], type: "stdio", ...COMMAND };
        settings.mcpServers = { ...settings.mcpServers, [NAME]: own };
      }),
    remove: () => changeSettings(file, ({ mcpServers }) => delete mcpServers?.[NAME]),
  };
}

function claudePermission(file: string): Entry {
  return {
    what: `the permission for its tools (${PERMISSION})`,
    file,
    add: () =>
      changeSettings(file, (settings) => {
        const { allow = [] } = settings.permissions ?? {};
        if (!allow.includes(PERMISSION))
          settings.permissions = { ...settings.permissions, allow: [...allow, PERMISSION] };
      }),
    remove: () =>
      changeSettings(file, (settings) => {
        const { permissions } = settings;
        if (!permissions?.allow?.includes(PERMISSION)) return;

        permissions.allow = permissions.allow.filter((rule) => rule !== PERMISSION);
        if (permissions.allow.length === 0) delete permissions.allow;
        if (Object.keys(permissions).length === 0) delete settings.permissions;
      }),
  };
}

function codexServer(file: string, env: NodeJS.ProcessEnv): Entry {
  // Without `required`, a session's first request goes out before the server has listed its tools.
  const defaults = {
    required: true,
    tool_timeout_sec: 3600,
    default_tools_approval_mode: "approve",
  };
  const ownKeys = Object.keys(env).filter((name) => name.endsWith("_API_KEY"));

  return {
    what: "the MCP server (required, with its tools approved and your keys' names)",
    file,
    add: () =>
      changeCodexServer(file, (own) => {
        const named = Array.isArray(own?.env_vars) ? own.env_vars : [];
        const variables = new Set([
          ...named,
          ...Object.values(KEY_VARIABLES),
          ...ownKeys,
          ...PASSED_VARIABLES,
        ]);
        return { ...COMMAND, ...defaults, ...own, ...COMMAND, env_vars: [...variables] };
      }),
    remove: () => changeCodexServer(file, () => undefined),
  };
}
