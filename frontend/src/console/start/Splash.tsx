import { Center, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Logo } from "../frame/Logo";
import { Dimmed } from "../ui/text";

interface Props {
  title: string;
  lead: string;
  children: ReactNode;
}

/** A page without the sidebar, for when there is only one thing to do. */
export function Splash({ title, lead, children }: Props): ReactNode {
  return (
    <Center component="main" mih="100vh" p="md">
      <Stack w={540} maw="100%">
        <Stack align="center" gap={2} ta="center">
          <Logo size={60} />
          <Title order={1} size="h2">
            {title}
          </Title>
          <Dimmed>{lead}</Dimmed>
        </Stack>
        {children}
      </Stack>
    </Center>
  );
}
