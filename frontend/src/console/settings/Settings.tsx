import { Divider } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { useStatus } from "../api/status";
import { Page, Panel } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Desktop } from "./Desktop";
import { Identity } from "./Identity";
import { SettingRow } from "./SettingRow";
import { type Setting, sections, useSettings } from "./setting";

/** Edits every setting, and says which are pinned by a flag or variable. */
export function Settings(): ReactNode {
  const running = useStatus().state === "running";
  return (
    <Page title="Settings" lead="All but the name and icon hold for every community.">
      {running && <Identity />}
      {window.runtime && <Desktop />}
      <Loaded query={useSettings()}>
        {(settings) =>
          bySection(settings).map(([title, rows]) => (
            <Panel key={title} title={title}>
              {rows.map((setting, index) => (
                <Fragment key={setting.name}>
                  {index > 0 && <Divider />}
                  <SettingRow setting={setting} />
                </Fragment>
              ))}
            </Panel>
          ))
        }
      </Loaded>
    </Page>
  );
}

function bySection(settings: Setting[]): [string, Setting[]][] {
  const placed = Object.entries(sections).map(([title, labels]): [string, Setting[]] => [
    title,
    Object.keys(labels).flatMap((name) => settings.filter((setting) => setting.name === name)),
  ]);
  const rest = settings.filter((setting) => !placed.some(([, rows]) => rows.includes(setting)));
  return [...placed, ["Advanced", rest]];
}
