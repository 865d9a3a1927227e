import type { ReactNode } from "react";
import type { Endpoint } from "../api/client";
import type { PageQuery } from "../api/generated";
import { useList } from "../api/hooks";
import {
  lastPage,
  type PageCounts,
  pageSize,
  TablePage,
  type TableProps,
  usePaging,
} from "./DataTable";
import { Loaded } from "./states";

interface Props<In, Row> extends TableProps<Row> {
  endpoint: Endpoint<In, PageCounts & { rows: Row[] }>;
  /** The endpoint's input, but for the search and the page. */
  input: NoInfer<In>;
  /** Whether time alone may change a row. */
  mayLapse?: (row: Row) => boolean;
}

/** A list of any length, which the relay searches and sends a page at a time. */
export function PagedTable<In extends Partial<PageQuery>, Row>(props: Props<In, Row>): ReactNode {
  const { endpoint, input, mayLapse, ...table } = props;
  const paging = usePaging();
  const query = useList(
    endpoint,
    { ...input, search: paging.search, skip: paging.page * pageSize, limit: pageSize },
    { keepRows: true, mayLapse: mayLapse && (({ rows }) => rows.some(mayLapse)) },
  );

  // The list has shrunk, and this page is gone.
  if (query.data && paging.page > lastPage(query.data.found))
    paging.turn(lastPage(query.data.found));

  return (
    <Loaded query={query}>
      {(page) => <TablePage {...table} {...page} paging={paging} searches />}
    </Loaded>
  );
}
