import { Loader } from "@mantine/core";
import { lazy, type ReactElement, Suspense } from "react";
import { Problem } from "../../ui/Form";

const Manage = lazy(() =>
  import("./Manage").then(
    (loaded) => ({ default: loaded.Manage }),
    () => ({ default: () => <Problem>This couldn’t be loaded. Reload the page.</Problem> }),
  ),
);

/** The admins' dialog, which only they have to load. */
export function LazyManage(): ReactElement {
  return (
    <Suspense fallback={<Loader mx="auto" role="status" aria-label="Loading" />}>
      <Manage />
    </Suspense>
  );
}
