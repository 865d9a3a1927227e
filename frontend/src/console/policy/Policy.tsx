import { Badge } from "@mantine/core";
import { IconSignature } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Acceptance, api } from "../api/generated";
import { useGet, useList } from "../api/hooks";
import { type Column, LoadedTable, timeColumn } from "../ui/DataTable";
import { KeyLabel, personText } from "../ui/keys";
import { Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { PolicyEditor, shortVersion } from "./PolicyEditor";

/** Edits what people must accept to join, and shows who accepted which version. */
export function Policy(): ReactNode {
  return (
    <Page title="Join policy" lead="What people must accept before an invite lets them in.">
      <Loaded query={useGet(api.getPolicy)}>
        {(policy) => (
          <>
            <PolicyEditor saved={policy} />
            <Acceptances current={policy.version} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Acceptances({ current }: { current: string }): ReactNode {
  const columns: Column<Acceptance>[] = [
    { title: "Member", cell: (row) => <KeyLabel {...row} /> },
    {
      title: "Version",
      width: 180,
      cell: ({ version }) => (
        <Badge color={version === current ? "green" : "gray"} title={version}>
          {shortVersion(version)} · {version === current ? "current" : "earlier"}
        </Badge>
      ),
    },
    timeColumn("Accepted", 130, (row) => row.accepted_at),
  ];
  return (
    <Section title="Who accepted">
      <LoadedTable
        label="Acceptances"
        query={useList(api.listAcceptances, undefined)}
        rowKey={(row) => row.pubkey + row.version}
        columns={columns}
        searchText={(row) => `${personText(row)} ${row.version}`}
        empty={
          <Empty icon={IconSignature} title="Nobody yet">
            Those who join under a policy show here, with the version that they accepted.
          </Empty>
        }
      />
    </Section>
  );
}
