import { Button, type ButtonProps, Menu } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useAction } from "../api/hooks";

/** A screen's main button, which makes something new. */
export const AddButton = Button.withProps({ leftSection: <IconPlus size={16} /> });

/** A quiet button for a row, a notice or a section's heading. */
export const SmallButton = Button.withProps({ size: "xs", variant: "default" });

/** A menu item that removes something. */
export const DangerItem = Menu.Item.withProps({ color: "red" });

interface Props extends ButtonProps {
  action: () => Promise<unknown>;
}

/** A button that runs an action, and spins until that is done. */
export function ActionButton({ action, ...button }: Props): ReactNode {
  const run = useAction(action);
  return <Button {...button} loading={run.isPending} onClick={() => run.mutate()} />;
}
