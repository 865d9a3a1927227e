import { Checkbox, DataList, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { api, type Dependents, type Member } from "../api/generated";
import { useGetWith } from "../api/hooks";
import { useStatus } from "../api/status";
import { withConsequences } from "../ui/consequences";
import { ActionForm } from "../ui/dialogs";
import { nameOf } from "../ui/keys";
import { Loaded } from "../ui/states";
import { SmallPrint } from "../ui/text";
import { MemberSelect } from "./MemberSelect";

/** The form that removes a member, after showing what depends on them. */
export function RemoveMember({ member }: { member: Member }): ReactNode {
  return (
    <Loaded query={useGetWith(api.listDependents, { key: member.pubkey })}>
      {(dependents) => <RemoveForm member={member} dependents={dependents} />}
    </Loaded>
  );
}

function RemoveForm({ member, dependents }: { member: Member; dependents: Dependents }): ReactNode {
  const { agents, hooks, channels } = dependents;
  const [handOver, setHandOver] = useInputState(true);
  const [heir, setHeir] = useState<string | null>(useStatus().host_pubkey);
  const groups = [
    { label: "Agents", names: agents.map(nameOf), fate: "They lose access too." },
    { label: "Hooks", names: hooks.map(({ name }) => name), fate: "They stop unless handed over." },
    {
      label: "Channels",
      names: channels.map((c) => `#${c.name}`),
      fate: "They have no other owner.",
    },
  ].filter((group) => group.names.length > 0);
  const owned = Object.entries({ hooks, channels }).filter(([, list]) => list.length > 0);
  const ownsAny = owned.length > 0;
  const removal = { key: member.pubkey, heir: ownsAny && handOver ? (heir ?? "") : undefined };
  return (
    <ActionForm submit="Remove member" danger {...withConsequences(api.removeMember, removal)}>
      <Text size="sm">
        They are disconnected at once, and their messages stay.{" "}
        {groups.length > 0 ? "These depend on them:" : "No agent, hook or channel depends on them."}
      </Text>
      {groups.length > 0 && (
        <DataList labelWidth={80} withDivider>
          {groups.map(({ label, names, fate }) => (
            <DataList.Item key={label}>
              <DataList.ItemLabel>{label}</DataList.ItemLabel>
              <DataList.ItemValue miw={0}>
                <b>{names.join(", ")}</b>
                <SmallPrint>{fate}</SmallPrint>
              </DataList.ItemValue>
            </DataList.Item>
          ))}
        </DataList>
      )}
      {ownsAny && (
        <Checkbox
          label={`Hand over their ${owned.map(([what]) => what).join(" and ")}`}
          description={
            hooks.length > 0 && "Hooks go to this computer, with the same URL and secret."
          }
          checked={handOver}
          onChange={setHandOver}
        />
      )}
      {handOver && channels.length > 0 && (
        <MemberSelect
          label="New owner of the channels"
          except={[member.pubkey]}
          value={heir}
          onChange={setHeir}
        />
      )}
    </ActionForm>
  );
}
