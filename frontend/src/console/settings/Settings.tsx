import { Divider } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Setting } from "../api/generated";
import { useStatus } from "../api/status";
import { Networks } from "../sharing/Networks";
import { OwnProxy } from "../sharing/OwnProxy";
import { Page, Panel } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Desktop } from "./Desktop";
import { Identity } from "./Identity";
import { SettingRow } from "./SettingRow";
import { useSettings } from "./setting";

/** Edits every setting, and says which are pinned by a flag or variable. */
export function Settings(): ReactNode {
  const running = useStatus().state === "running";
  return (
    <Page title="Settings" lead="All but the name and icon hold for every community.">
      {running && <Identity />}
      {window.runtime && <Desktop />}
      <Loaded query={useSettings()}>
        {(settings) =>
          // A running relay has a step of its own for the public URL.
          byGroup(settings.filter(({ name }) => !running || name !== "public-url")).map(
            ([title, rows]) => (
              <Fragment key={title}>
                <Panel title={title}>
                  {rows.map((setting, index) => (
                    <Fragment key={setting.name}>
                      {index > 0 && <Divider />}
                      <SettingRow setting={setting} />
                    </Fragment>
                  ))}
                </Panel>
                {running && title === "Sharing" && (
                  <>
                    <Networks />
                    <OwnProxy />
                  </>
                )}
              </Fragment>
            ),
          )
        }
      </Loaded>
    </Page>
  );
}

function byGroup(settings: Setting[]): [string, Setting[]][] {
  const ordered = [...settings].sort((a, b) => a.position - b.position);
  const titles = new Set(ordered.map(({ group }) => group));
  return [...titles].map((title) => [title, ordered.filter(({ group }) => group === title)]);
}
