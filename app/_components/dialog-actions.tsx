import type { ReactNode, Ref } from "react";

interface Props {
  /** The confirming button keeps the focus meanwhile, and does nothing. */
  isBusy: boolean;
  onConfirm(): void;
  onCancel(): void;
  confirmRef?: Ref<HTMLButtonElement>;
  /** The confirming button's label. */
  children: ReactNode;
}

export function DialogActions({
  isBusy,
  onConfirm,
  onCancel,
  confirmRef,
  children,
}: Props): ReactNode {
  return (
    <div className="flex justify-end gap-2 pt-1">
      <button type="button" onClick={onCancel} className="button">
        Cancel
      </button>
      <button
        type="button"
        ref={confirmRef}
        aria-disabled={isBusy}
        onClick={() => isBusy || onConfirm()}
        className="button button-primary aria-disabled:opacity-60"
      >
        {children}
      </button>
    </div>
  );
}
