import type { DataListProps } from "@mantine/core";
import { DataList } from "@mantine/core";
import type { ReactNode } from "react";

interface Props extends DataListProps {
  facts: Record<string, ReactNode>;
}

/** Values, each beside its label. */
export function Facts({ facts, ...list }: Props): ReactNode {
  return (
    <DataList gap="xs" {...list}>
      {Object.entries(facts).map(([label, value]) => (
        <DataList.Item key={label}>
          <DataList.ItemLabel>{label}</DataList.ItemLabel>
          <DataList.ItemValue flex={1} miw={0}>
            {value}
          </DataList.ItemValue>
        </DataList.Item>
      ))}
    </DataList>
  );
}
