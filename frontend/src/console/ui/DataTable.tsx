import {
  ActionIcon,
  Card,
  Group,
  Menu,
  Table,
  Text,
  TextInput,
  VisuallyHidden,
} from "@mantine/core";
import { useDebouncedState } from "@mantine/hooks";
import { IconChevronLeft, IconChevronRight, IconDots, IconSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import classes from "./ui.module.css";

const pageSize = 25;

/** A column. Those without a width share the rest; one without a title holds the row's actions. */
export interface Column<Row> {
  title?: string;
  width?: number;
  cell: (row: Row) => ReactNode;
}

interface Props<Row> {
  /** What the rows are, such as "Members". */
  label: string;
  rows: Row[];
  rowKey: (row: Row) => string;
  columns: Column<Row>[];
  /** The text that a search looks through. With it, a long list gets a search field. */
  searchText?: (row: Row) => string;
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

/** A list of any length, a page at a time. */
export function DataTable<Row>(props: Props<Row>): ReactNode {
  const { label, rows, searchText, empty } = props;
  // The rows follow a moment after the keys, so that typing never waits for them.
  const [search, setSearch] = useDebouncedState("", 150);
  const [wantedPage, setPage] = useState(0);
  if (rows.length === 0) return empty;

  const words = search.trim().toLowerCase();
  const found = words ? rows.filter((r) => searchText?.(r).toLowerCase().includes(words)) : rows;
  const page = Math.max(0, Math.min(wantedPage, Math.ceil(found.length / pageSize) - 1));
  const searchable = searchText && (rows.length > 8 || search !== "");
  return (
    <Card padding={0} className={classes.list}>
      {(searchable || rows.length > pageSize) && (
        <Group className={classes.toolbar} wrap="nowrap" justify="flex-end">
          {searchable && (
            <TextInput
              type="search"
              aria-label={`Search ${label.toLowerCase()}`}
              placeholder="Search"
              leftSection={<IconSearch size={16} />}
              flex={1}
              defaultValue={search}
              onChange={(event) => {
                setSearch(event.currentTarget.value);
                setPage(0);
              }}
            />
          )}
          {found.length > pageSize && <Pager page={page} total={found.length} turn={setPage} />}
        </Group>
      )}
      <Rows {...props} rows={found.slice(page * pageSize, (page + 1) * pageSize)} />
    </Card>
  );
}

function Rows<Row>({ label, rows, rowKey, columns }: Props<Row>): ReactNode {
  if (rows.length === 0) {
    return (
      <Text c="dimmed" size="sm" ta="center" p="xl" role="status">
        Nothing matches this search.
      </Text>
    );
  }
  return (
    <Table aria-label={label} layout="fixed" verticalSpacing="xs" className={classes.table}>
      <Table.Thead>
        <Table.Tr>
          {columns.map(({ title, width }) => (
            <Table.Th key={title ?? ""} w={width ?? (title ? undefined : 56)}>
              {title ?? <VisuallyHidden>Actions</VisuallyHidden>}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr key={rowKey(row)}>
            {columns.map(({ title, cell }) => (
              <Table.Td key={title ?? ""} data-title={title} ta={title ? undefined : "right"}>
                {cell(row)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Pager(props: { page: number; total: number; turn: (page: number) => void }): ReactNode {
  const { page, total, turn } = props;
  const last = Math.min(total, (page + 1) * pageSize);
  return (
    <Group gap={6} wrap="nowrap">
      <Text size="sm" c="dimmed" mr={4} role="status">
        {page * pageSize + 1}–{last} of {total.toLocaleString("en")}
      </Text>
      <ActionIcon
        variant="default"
        aria-label="Previous page"
        disabled={page === 0}
        onClick={() => turn(page - 1)}
      >
        <IconChevronLeft size={16} />
      </ActionIcon>
      <ActionIcon
        variant="default"
        aria-label="Next page"
        disabled={last === total}
        onClick={() => turn(page + 1)}
      >
        <IconChevronRight size={16} />
      </ActionIcon>
    </Group>
  );
}

/** A row's actions, as Menu.Items behind one button. `of` names the row. */
export function RowMenu({ of, children }: { of: string; children: ReactNode }): ReactNode {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${of}`}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={180}>{children}</Menu.Dropdown>
    </Menu>
  );
}

/** A cell of two lines: what the row is, and a detail. */
export function Titled({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <>
      <Text component="div" size="sm" fw={550} lh={1.3} truncate>
        {title}
      </Text>
      <Text size="xs" c="dimmed" truncate>
        {children}
      </Text>
    </>
  );
}
