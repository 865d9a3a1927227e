import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "../api/generated";
import { ActionButton } from "../ui/buttons";

/**
 * Says what quitting costs, when the desktop app asks. It is a dialog of its own, so that it
 * works above a broken screen, and a no leaves any other dialog as it was.
 */
export function QuitQuestion(): ReactNode {
  // Closing means that the window was closed on a desktop with no tray to go to.
  const [{ asked, closing }, setQuestion] = useState({ asked: false, closing: false });

  useEffect(
    () =>
      window.runtime?.EventsOn("ask-quit", (closing) => {
        setQuestion({ asked: true, closing });
        window.runtime?.EventsEmit("quit-asked");
      }),
    [],
  );
  const dismiss = (): void => setQuestion({ asked: false, closing });
  const stay = (): void => {
    dismiss();
    if (closing) window.runtime?.WindowMinimise();
  };
  return (
    <Modal opened={asked} onClose={dismiss} title="Quit Skep?" size={440} zIndex={300}>
      <Stack>
        <Text size="sm">
          The relay stops, and nobody can chat until you open Skep again. Messages and members are
          kept.
          {closing && " This desktop has no tray, so Skep needs its window to keep running."}
        </Text>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" data-autofocus onClick={stay}>
            {closing ? "Minimise" : "Keep running"}
          </Button>
          <ActionButton action={() => api.quit()}>Quit</ActionButton>
        </Group>
      </Stack>
    </Modal>
  );
}
