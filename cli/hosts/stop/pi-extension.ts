// The stop hook for Pi, which has extensions where the other hosts have hooks.

import { execFile } from "node:child_process";
import { cliEnvironment, nodeProgram } from "#cli/hosts/pi/cli-process.ts";
import { notifyUser } from "#cli/hosts/pi/notify.ts";
import { CLI_FILE } from "#server/config/installation.ts";
import type { ExtensionAPI } from "#server/pi/extension-api.ts";
import {
  HOST_TIMEOUT_SECONDS,
  isClean,
  type StopAnswer,
  type StopEvent,
  unreviewed,
} from "./protocol.ts";

const STATUS_KEY = "pi-review:stop";

export default function extension(pi: ExtensionAPI): void {
  let isSentBack = false;
  pi.on("agent_settled", () => {
    isSentBack = false;
  });

  pi.on("agent_before_settle", async ({ outcome, entries }, context) => {
    if (outcome !== "completed") return undefined;

    const { cwd, ui, model, sessionManager } = context;
    const event = { session_id: sessionManager.getSessionId(), cwd, stop_hook_active: isSentBack };
    ui.setStatus(STATUS_KEY, "Reviewing the branch");
    const { reason, systemMessage } = await runHook(event, model?.provider);
    ui.setStatus(STATUS_KEY, undefined);

    if (systemMessage)
      notifyUser(
        { context },
        systemMessage,
        context.hasUI && isClean({ systemMessage }) ? "info" : "warning",
      );
    if (!reason) return undefined;

    isSentBack = true;
    const findings = {
      type: "custom_message",
      customType: "pi-review",
      content: reason,
      display: true,
    } as const;
    return { continue: true, entries: [...entries, findings] };
  });
}

function runHook(event: StopEvent, provider: string | undefined): Promise<StopAnswer> {
  const options = {
    env: cliEnvironment(provider),
    timeout: HOST_TIMEOUT_SECONDS * 1000,
    windowsHide: true,
  };

  return new Promise((resolve) => {
    const child = execFile(nodeProgram(), [CLI_FILE, "hooks", "stop"], options, (error, stdout) =>
      resolve(error ? unreviewed(error.message) : JSON.parse(stdout || "{}")),
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify(event));
  });
}
