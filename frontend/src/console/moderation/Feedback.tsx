import { Text } from "@mantine/core";
import { IconMessageReport } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, type Feedback as Item } from "../api/generated";
import { useList } from "../api/hooks";
import { type Column, DataTable } from "../ui/DataTable";
import { capital } from "../ui/format";
import { KeyLabel, personText } from "../ui/keys";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { Said } from "./Said";

const columns: Column<Item>[] = [
  { title: "From", width: 205, cell: (item) => <KeyLabel {...item.from} /> },
  {
    title: "Feedback",
    cell: (item) => (
      <>
        <Said>{item.text}</Said>
        <Text size="xs" c="dimmed">
          {item.category && `${capital(item.category.replace("-", " "))}, `}
          <Time at={item.created_at} />
        </Text>
      </>
    ),
  },
];

/** What members have sent from their app's feedback form. */
export function Feedback(): ReactNode {
  return (
    <Loaded query={useList(api.listFeedback, undefined)}>
      {(items) => (
        <DataTable
          label="Feedback"
          rows={items}
          rowKey={(item) => item.id}
          columns={columns}
          searchText={(item) => `${personText(item.from)} ${item.category} ${item.text}`}
          empty={
            <Empty icon={IconMessageReport} title="No feedback">
              What members send from Buzz’s feedback form comes here, and goes nowhere else.
            </Empty>
          }
        />
      )}
    </Loaded>
  );
}
