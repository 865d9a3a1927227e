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
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Loaded } from "./states";
import { Dimmed, SmallPrint, Time } from "./text";
import classes from "./ui.module.css";

/** How many rows a table shows at once. */
export const pageSize = 25;

/** A column. Those without a width share the rest; one without a title holds the row's actions. */
export interface Column<Row> {
  title?: string;
  width?: number;
  cell: (row: Row) => ReactNode;
}

/** A column that says how long ago something happened. */
export function timeColumn<Row>(
  title: string,
  width: number,
  at: (row: Row) => number,
): Column<Row> {
  const cell = (row: Row): ReactNode => (
    <Dimmed>
      <Time at={at(row)} />
    </Dimmed>
  );
  return { title, width, cell };
}

/** What every table is told. */
export interface TableProps<Row> {
  /** What the rows are, such as "Members". */
  label: string;
  rowKey: (row: Row) => string;
  columns: Column<Row>[];
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

interface Props<Row> extends TableProps<Row> {
  rows: Row[];
  /** The text that a search looks through. With it, a long list gets a search field. */
  searchText?: (row: Row) => string;
}

interface Paging {
  search: string;
  setSearch: (search: string) => void;
  page: number;
  turn: (page: number) => void;
}

/** The search and the page that the operator has asked for. */
export function usePaging(): Paging {
  // The rows follow a moment after the keys, so that typing never waits for them.
  const [search, setSearch] = useDebouncedState("", 150);
  const [page, turn] = useState(0);
  return { search, setSearch, page, turn };
}

/** The number of the last page of so many rows. */
export function lastPage(rows: number): number {
  return Math.max(0, Math.ceil(rows / pageSize) - 1);
}

/** A list that is here whole, a page at a time. */
export function DataTable<Row>({ rows, searchText, ...table }: Props<Row>): ReactNode {
  const paging = usePaging();
  const words = paging.search.trim().toLowerCase();
  const found = words ? rows.filter((r) => searchText?.(r).toLowerCase().includes(words)) : rows;
  const page = Math.min(paging.page, lastPage(found.length));
  return (
    <TablePage
      {...table}
      rows={found.slice(page * pageSize, (page + 1) * pageSize)}
      total={rows.length}
      found={found.length}
      paging={{ ...paging, page }}
      searches={searchText !== undefined}
    />
  );
}

interface LoadedProps<Row> extends Omit<Props<Row>, "rows"> {
  query: UseQueryResult<Row[]>;
}

/** A DataTable of the rows that a query brings. */
export function LoadedTable<Row>({ query, ...table }: LoadedProps<Row>): ReactNode {
  return <Loaded query={query}>{(rows) => <DataTable {...table} rows={rows} />}</Loaded>;
}

/** How many rows a list has, and how many of them match the search. */
export interface PageCounts {
  total: number;
  found: number;
}

interface PageProps<Row> extends TableProps<Row>, PageCounts {
  rows: Row[];
  paging: Paging;
  searches: boolean;
}

/** One page of a list, under its search field and the buttons that turn it. */
export function TablePage<Row>(props: PageProps<Row>): ReactNode {
  const { label, total, found, searches, empty } = props;
  const { search, setSearch, page, turn } = props.paging;
  if (total === 0) return empty;

  const searchable = searches && (total > 8 || search !== "");
  return (
    <Card padding={0} className={classes.list}>
      {(searchable || total > pageSize) && (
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
                turn(0);
              }}
            />
          )}
          {found > pageSize && <Pager page={page} total={found} turn={turn} />}
        </Group>
      )}
      <Rows {...props} />
    </Card>
  );
}

function Rows<Row>({ label, rows, rowKey, columns }: PageProps<Row>): ReactNode {
  if (rows.length === 0) {
    return (
      <Dimmed ta="center" p="xl" role="status">
        Nothing matches this search.
      </Dimmed>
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
      <Dimmed mr={4} role="status">
        {page * pageSize + 1}–{last} of {total.toLocaleString("en")}
      </Dimmed>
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
    // A menu that fits neither above nor below slides into view.
    <Menu middlewares={{ shift: { crossAxis: true } }}>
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
      <SmallPrint truncate>{children}</SmallPrint>
    </>
  );
}
