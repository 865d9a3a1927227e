import { Card, Divider, Progress, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { byteSize } from "../../shared/bytes";
import type { FileUsage } from "../api/generated";
import { Labelled, SettingByName, SettingMenu } from "../settings/SettingRow";
import { useSetting } from "../settings/setting";
import { count } from "../ui/format";

/** Disk use against the quota, and the two settings that govern files. */
export function Storage({ usage }: { usage: FileUsage }): ReactNode {
  const { files, bytes, quota_bytes: quota } = usage;
  return (
    <Card>
      <Stack gap="sm">
        <Text fw={600}>
          {byteSize(bytes)}
          {quota !== null && ` of ${byteSize(quota)}`} in {count(files, "file")}
        </Text>
        {quota !== null && (
          <Progress
            aria-label="Share of the quota in use"
            value={Math.min(100, (100 * bytes) / quota)}
            color={bytes >= 0.9 * quota ? "red" : undefined}
          />
        )}
        <Divider />
        <SettingByName name="file-quota-mb" />
        <Readers membersOnly={usage.reads_need_membership} />
      </Stack>
    </Card>
  );
}

const readers = [
  { value: "auto", label: "Automatic" },
  { value: "members", label: "Members" },
  { value: "link", label: "Anyone with the link" },
];

function Readers({ membersOnly }: { membersOnly: boolean }): ReactNode {
  const setting = useSetting("file-reads");

  if (!setting) return null;
  const label = "Who may read files";
  const now = membersOnly ? "Only members can now." : "Anyone with a file's link can now.";
  const rule = "Automatic means members, which on an open relay is anyone.";
  return (
    <Labelled label={label} help={`${now} ${rule}`} pinnedBy={setting.pinned_by}>
      <SettingMenu setting={setting} aria-label={label} w={190} data={readers} />
    </Labelled>
  );
}
