import { Box, Group, Stack, Text } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import { type ComponentType, Fragment, type ReactNode } from "react";
import { useStatus, useStatusQuery } from "../api/status";
import { CommunitySwitcher } from "../communities/CommunitySwitcher";
import { useRoute } from "../route";
import { Boundary } from "../ui/Boundary";
import { Failure } from "../ui/states";
import { Dimmed } from "../ui/text";
import classes from "./frame.module.css";
import { Logo } from "./Logo";
import { ThemeMenu } from "./ThemeMenu";

/** An entry of the sidebar, and the page that it shows at #/path. */
export interface Screen {
  path: string;
  title: string;
  icon: Icon;
  page: ComponentType;
  /** The heading that it is under. The few that everyone needs have none. */
  group?: string;
}

/** The sidebar, beside the screen that the address names or else the first. */
export function Frame({ screens }: { screens: Screen[] }): ReactNode {
  const [path] = useRoute();
  const { name, state } = useStatus();
  const { error } = useStatusQuery();
  const current = screens.find((screen) => screen.path === path) ?? screens[0];
  return (
    <div className={classes.frame}>
      <nav className={classes.sidebar} aria-label="Console">
        <Group gap="xs" wrap="nowrap" px={6}>
          <Logo size={32} />
          <Text fw={650} truncate>
            {name || "Skep"}
          </Text>
        </Group>
        {state === "running" && <CommunitySwitcher />}
        <div className={classes.links}>
          {screens.map((screen, index) => (
            <Fragment key={screen.path}>
              {screen.group !== screens[index - 1]?.group && (
                <div className={classes.group}>{screen.group}</div>
              )}
              <a href={`#/${screen.path}`} aria-current={screen === current && "page"}>
                <screen.icon size={18} stroke={1.75} aria-hidden />
                {screen.title}
              </a>
            </Fragment>
          ))}
        </div>
        <Group justify="space-between" wrap="nowrap" pl={10} gap={0}>
          <StateDot />
          <ThemeMenu />
        </Group>
      </nav>
      <main className={classes.main}>
        <Stack maw={860} mx="auto">
          <Failure error={error} />
          <Boundary key={current?.path}>{current && <current.page />}</Boundary>
        </Stack>
      </main>
    </div>
  );
}

const states = {
  running: { color: "green.7", words: "Running" },
  starting: { color: "honey.5", words: "Starting" },
  stopped: { color: "red.5", words: "Stopped" },
  silent: { color: "red.5", words: "No contact" },
};

/** The relay's state, as a dot and a word. */
function StateDot(): ReactNode {
  const { state } = useStatus();
  const { color, words } = states[useStatusQuery().error ? "silent" : state];
  return (
    <Group gap={8} wrap="nowrap">
      <Box w={8} h={8} bg={color} bdrs="xl" />
      <Dimmed>{words}</Dimmed>
    </Group>
  );
}
