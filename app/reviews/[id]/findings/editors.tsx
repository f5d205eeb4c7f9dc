import { type ReactNode, useSyncExternalStore } from "react";
import type { Place } from "#server/schema/finding.ts";
import type { StoredReview } from "#server/schema/history.ts";

interface Editor {
  name: string;
  /** `path` is absolute and already encoded. */
  link(path: string, line: number): string;
}

function fileScheme(scheme: string): Editor["link"] {
  return (path, line) => `${scheme}://file${path.startsWith("/") ? "" : "/"}${path}:${line}`;
}

export const EDITORS = {
  vscode: { name: "VS Code", link: fileScheme("vscode") },
  insiders: { name: "VS Code Insiders", link: fileScheme("vscode-insiders") },
  cursor: { name: "Cursor", link: fileScheme("cursor") },
  windsurf: { name: "Windsurf", link: fileScheme("windsurf") },
  zed: { name: "Zed", link: fileScheme("zed") },
  idea: { name: "IntelliJ IDEA", link: (path, line) => `idea://open?file=${path}&line=${line}` },
} satisfies Record<string, Editor>;

type EditorId = keyof typeof EDITORS;

const DRIVE = /^[a-z]:(?=[\\/])/i;

/** Undefined for a path that a model made up, or that belongs to another computer. */
export function editorLink(
  editor: EditorId,
  { target, request, imported }: Pick<StoredReview, "target" | "request" | "imported">,
  { path, location, unlocated }: Place,
): string | undefined {
  if (!path || unlocated || request.demo || request.evaluation || imported) return undefined;

  const isAbsolute = path.startsWith("/") || DRIVE.test(path);
  // A line number on the base side does not apply to the current file.
  const line = location && !location.side ? location.startLine : 1;

  return EDITORS[editor].link(encodePath(isAbsolute ? path : `${target.root}/${path}`), line);
}

function encodePath(path: string): string {
  const [drive = ""] = DRIVE.exec(path) ?? [];
  const segments = path.slice(drive.length).split(drive ? /[\\/]+/ : /\/+/);

  return drive + segments.map((segment) => encodeURIComponent(segment.toWellFormed())).join("/");
}

// A cookie, because the dashboard takes another port while its own is occupied.
const COOKIE = "pi-review-editor";
const YEAR_SECONDS = 365 * 24 * 60 * 60;
const DEFAULT_EDITOR: EditorId = "vscode";

const listeners = new Set<() => void>();

export function useEditor(): EditorId {
  return useSyncExternalStore(subscribe, chosenEditor, () => DEFAULT_EDITOR);
}

export function EditorChoice(): ReactNode {
  return (
    <label className="flex items-center gap-1.5 text-muted">
      Editor
      <select value={useEditor()} onChange={({ target }) => choose(target.value)} className="input">
        {Object.entries(EDITORS).map(([id, { name }]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

function subscribe(onChange: () => void): () => void {
  listeners.add(onChange);
  return () => listeners.delete(onChange);
}

function chosenEditor(): EditorId {
  const cookies = document.cookie.split("; ");
  const ids = Object.keys(EDITORS) as EditorId[];

  return ids.find((id) => cookies.includes(`${COOKIE}=${id}`)) ?? DEFAULT_EDITOR;
}

function choose(id: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: a render has to read it back at once.
  document.cookie = `${COOKIE}=${id}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Strict`;
  for (const listener of listeners) listener();
}
