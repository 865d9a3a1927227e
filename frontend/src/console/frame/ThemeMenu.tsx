import { ActionIcon, Menu, useMantineColorScheme } from "@mantine/core";
import { IconCircleHalf2, IconMoon, IconSun } from "@tabler/icons-react";
import type { ReactNode } from "react";

const schemes = {
  auto: { label: "System", icon: <IconCircleHalf2 size={18} /> },
  light: { label: "Light", icon: <IconSun size={18} /> },
  dark: { label: "Dark", icon: <IconMoon size={18} /> },
};

/** Chooses between the light look, the dark one and the system's. */
export function ThemeMenu(): ReactNode {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Menu position="top-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label="Theme">
          {schemes[colorScheme].icon}
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {(["auto", "light", "dark"] as const).map((scheme) => (
          <Menu.Item
            key={scheme}
            leftSection={schemes[scheme].icon}
            onClick={() => setColorScheme(scheme)}
          >
            {schemes[scheme].label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
