import type { ReactNode } from "react";
import { EvaluationsView } from "./evaluations-view.tsx";

export default function EvaluationsPage(): ReactNode {
  return <EvaluationsView />;
}
