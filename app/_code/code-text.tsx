import { type ReactNode, useState } from "react";
import type { Line } from "./lines.ts";
import { cutPieces, findEdit, type Piece } from "./pieces.ts";
import type { Token } from "./tokenize.ts";

/** Laying out a minified file's one line would stall the page. */
const LONGEST_UNFOLDED = 2000;

export function CodeText({ line, tokens }: { line: Line; tokens?: Token[] }): ReactNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const text = isUnfolded ? line.text : line.text.slice(0, LONGEST_UNFOLDED);
  const folded = line.text.length - text.length;

  const { counterpart } = line;
  const isCompared = counterpart !== undefined && counterpart.length <= LONGEST_UNFOLDED;
  const edit = isCompared && folded === 0 ? findEdit(text, counterpart) : undefined;

  return (
    <code>
      {cutPieces(text, tokens, edit).map(drawPiece)}
      {folded > 0 && (
        <button type="button" className="code-remark link" onClick={() => setUnfolded(true)}>
          Show {folded.toLocaleString("en")} more characters
        </button>
      )}
      {line.lacksNewline && <span className="code-remark">No newline at end of file</span>}
    </code>
  );
}

/** A path or other text from a repository, with its hidden characters named. */
export function Revealed({ text }: { text: string }): ReactNode {
  return cutPieces(text).map(drawPiece);
}

function drawPiece({ start, text, className, isEdited, hidden }: Piece): ReactNode {
  if (hidden) {
    return (
      <span key={start} className="code-hidden" data-name={hidden} title="A hidden character">
        <span>{text}</span>
      </span>
    );
  }
  if (!className && !isEdited) return text;

  return (
    <span key={start} className={isEdited ? `${className ?? ""} code-edit` : className}>
      {text}
    </span>
  );
}
