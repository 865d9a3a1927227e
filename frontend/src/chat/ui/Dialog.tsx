import { Modal } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import { useBackCloses } from "./useBackCloses";

interface Props {
  title: ReactNode;
  size?: "md" | "lg" | "auto";
  /** Names what it shows. Another name starts it afresh, with the focus in its first field. */
  name?: string;
  onClose(): void;
  children: ReactNode;
}

/** An open dialog. It fills a narrow screen, and Back closes it. */
export function Dialog({ title, size = "md", name, onClose, children }: Props): ReactElement {
  const narrow = useMediaQuery("(max-width: 720px)", false, { getInitialValueInEffect: false });
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  useBackCloses(onClose);

  return (
    <Modal
      key={name}
      opened
      onClose={onClose}
      title={title}
      size={size}
      radius={narrow ? 0 : "lg"}
      fullScreen={narrow}
      returnFocus={false}
      closeButtonProps={{ "aria-label": "Close" }}
      classNames={{ title: "dialog-title clip", body: "form" }}
    >
      {children}
    </Modal>
  );
}
