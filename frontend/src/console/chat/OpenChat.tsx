import { Button } from "@mantine/core";
import { IconMessageCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../api/generated";
import { useAction } from "../api/hooks";

/** Opens the chat in the user's browser, whose own key is let in as an admin. */
export function OpenChatButton(): ReactNode {
  const open = useAction(async () => {
    const { url } = await api.createChatLink();
    if (window.runtime) window.runtime.BrowserOpenURL(url);
    else window.open(url, "_blank", "noreferrer");
  });
  return (
    <Button
      variant="default"
      leftSection={<IconMessageCircle size={16} />}
      loading={open.isPending}
      onClick={() => open.mutate()}
    >
      Open chat
    </Button>
  );
}
