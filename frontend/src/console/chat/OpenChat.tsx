import { IconMessageCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { openOutside } from "../desktop";
import { ActionButton } from "../ui/buttons";

/** Opens the chat in the user's browser, whose own key is let in as an admin. */
export function OpenChatButton(): ReactNode {
  const open = async (): Promise<void> => openOutside((await api.createChatLink()).url);
  return (
    <ActionButton variant="default" leftSection={<IconMessageCircle size={16} />} action={open}>
      Open chat
    </ActionButton>
  );
}
