import { IconMessageReport } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Feedback as Item } from "../api/generated";
import { useList } from "../api/hooks";
import { type Column, LoadedTable } from "../ui/DataTable";
import { capital } from "../ui/format";
import { KeyLabel, personText } from "../ui/keys";
import { Empty } from "../ui/states";
import { Quoted, SmallPrint, Time } from "../ui/text";

const columns: Column<Item>[] = [
  { title: "From", width: 205, cell: (item) => <KeyLabel {...item.from} /> },
  {
    title: "Feedback",
    cell: (item) => (
      <>
        <Quoted>{item.text}</Quoted>
        <SmallPrint>
          {item.category && `${capital(item.category.replace("-", " "))}, `}
          <Time at={item.created_at} />
        </SmallPrint>
      </>
    ),
  },
];

/** What members have sent from their app's feedback form. */
export function Feedback(): ReactNode {
  return (
    <LoadedTable
      label="Feedback"
      query={useList(api.listFeedback, undefined)}
      rowKey={(item) => item.id}
      columns={columns}
      searchText={(item) => `${personText(item.from)} ${item.category} ${item.text}`}
      empty={
        <Empty icon={IconMessageReport} title="No feedback">
          What members send from Buzz’s feedback form comes here, and goes nowhere else.
        </Empty>
      }
    />
  );
}
