import { Button } from "@mantine/core";
import { type ReactElement, useState } from "react";
import { Invites } from "./Invites";
import { Members } from "./Members";
import { Reports } from "./Reports";

const pages = { Invites, Members, Reports };
const names = Object.keys(pages) as (keyof typeof pages)[];

/** What the community's owner and admins do: invite, remove and moderate. */
export function Manage(): ReactElement {
  const [shown, show] = useState<keyof typeof pages>("Invites");
  const Page = pages[shown];
  return (
    <>
      <div className="buttons">
        {names.map((name) => (
          <Button
            key={name}
            variant={name === shown ? "light" : "default"}
            px="xs"
            aria-pressed={name === shown}
            onClick={() => show(name)}
          >
            {name}
          </Button>
        ))}
      </div>
      <Page />
    </>
  );
}
