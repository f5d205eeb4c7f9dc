import type { ReactNode } from "react";
import { type Choice, type Column, nameOfChoice } from "#server/report/evaluation.ts";

interface Props<Of> {
  name: string;
  scores: Of[];
  columns: Column<Of>[];
}

export function ScoreTable<Of extends Choice>({ name, scores, columns }: Props<Of>): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label={`${name} figures`} tabIndex={0} className="card overflow-x-auto">
      <table aria-label={`${name}s`} className="stats-table">
        <thead>
          <tr>
            {[name, ...columns.map((column) => column.name)].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {scores.map((score) => (
            <tr key={nameOfChoice(score)}>
              <th scope="row" className="min-w-32 whitespace-normal font-medium">
                {score.name}
              </th>
              {columns.map((column) => {
                const [figure, aside] = column.of(score);
                return (
                  <td key={column.name}>
                    {figure}
                    <div className="text-muted text-xs">{aside}</div>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
