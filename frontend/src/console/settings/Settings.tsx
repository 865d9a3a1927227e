import { Divider, Stack, Tabs } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Setting } from "../api/generated";
import { useStatus } from "../api/status";
import { navigate, useRoute } from "../route";
import { Networks } from "../sharing/Networks";
import { OwnProxy } from "../sharing/OwnProxy";
import { Page, Panel } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Desktop } from "./Desktop";
import { SettingsForm } from "./edits";
import { Identity } from "./Identity";
import { SettingRow } from "./SettingRow";
import { useSettings } from "./setting";

const everydayGroups = ["Access", "Sharing", "Limits", "Files"];

/** Edits every setting, and says which are pinned by a flag or variable. */
export function Settings(): ReactNode {
  const running = useStatus().state === "running";
  const [, path] = useRoute();
  return (
    <Page title="Settings" lead="All but the name and icon hold for every community.">
      <Tabs
        value={path === "servers" ? "servers" : "everyday"}
        onChange={(next) => navigate(`settings/${next}`)}
        keepMounted={false}
      >
        <Tabs.List mb="xs">
          <Tabs.Tab value="everyday">Everyday</Tabs.Tab>
          <Tabs.Tab value="servers">For servers</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="everyday">
          <Stack>
            {running && <Identity />}
            {window.runtime && <Desktop />}
            <Groups everyday />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="servers">
          <Stack>
            <Groups everyday={false} />
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Groups({ everyday }: { everyday: boolean }): ReactNode {
  const running = useStatus().state === "running";
  const belongs = ({ name, group }: Setting): boolean =>
    // A running relay has a step of its own for the public URL.
    everydayGroups.includes(group) === everyday && (!running || name !== "public-url");
  return (
    <Loaded query={useSettings()}>
      {(settings) =>
        byGroup(settings.filter(belongs)).map(([title, rows]) => (
          <Fragment key={title}>
            <Panel title={title}>
              <SettingsForm>
                {rows.map((setting, index) => (
                  <Fragment key={setting.name}>
                    {index > 0 && <Divider />}
                    <SettingRow setting={setting} />
                  </Fragment>
                ))}
              </SettingsForm>
            </Panel>
            {running && title === "Sharing" && (
              <>
                <Networks />
                <OwnProxy />
              </>
            )}
          </Fragment>
        ))
      }
    </Loaded>
  );
}

function byGroup(settings: Setting[]): [string, Setting[]][] {
  const ordered = [...settings].sort((a, b) => a.position - b.position);
  const titles = new Set(ordered.map(({ group }) => group));
  return [...titles].map((title) => [title, ordered.filter(({ group }) => group === title)]);
}
