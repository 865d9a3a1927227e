import { Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type Setting } from "../api/generated";
import { SmallButton } from "../ui/buttons";
import { confirm } from "../ui/dialogs";
import { sentence } from "../ui/format";
import { saveSetting } from "./setting";

/** The buttons under a secret's field: one clears it, and for Redis one tests it, saved or not. */
export function SecretTools({ setting, typed }: { setting: Setting; typed: string }): ReactNode {
  const { name, label, value, pinned_by } = setting;
  const test = useMutation({ mutationFn: () => api.pingRedis({ url: typed }) });
  const clear = (): void =>
    confirm({
      title: `Clear the ${label}?`,
      body: "Skep forgets it, with any password in it, and apps reconnect.",
      submit: "Clear",
      danger: true,
      action: () => saveSetting(name, null),
    });
  return (
    <Stack gap={4} mt={6} w={240}>
      <Group justify="flex-end" gap="xs">
        {name === "redis" && (
          <SmallButton loading={test.isPending} onClick={() => test.mutate()}>
            Test connection
          </SmallButton>
        )}
        {value && !pinned_by && <SmallButton onClick={clear}>Clear</SmallButton>}
      </Group>
      <Text
        size="xs"
        ta="right"
        role="status"
        c={test.error ? "var(--mantine-color-error)" : "dimmed"}
      >
        {test.error ? sentence(test.error.message) : test.isSuccess && "Redis answers."}
      </Text>
    </Stack>
  );
}
