import { TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type KeyboardEvent, type ReactElement, type ReactNode, useId, useState } from "react";
import type { Place } from "../nostr/templates";
import { openDM } from "../state/actions";
import type { Channel } from "../state/channels";
import type { Person } from "../state/people";
import type { Session } from "../state/session";
import { Avatar, ChannelIcon } from "../ui/Avatar";
import { ListOption } from "../ui/buttons";
import { isComposing } from "../ui/composing";
import { Problem } from "../ui/Form";
import { fold } from "../ui/fold";
import { useAction, useSession } from "../ui/hooks";
import { Count } from "../ui/Sidebar";
import { fits, nameOf } from "../ui/words";

interface Props {
  onShow(place: Place): void;
  onSearch(words: string): void;
}

interface Option {
  key: string;
  icon: ReactNode;
  name: string;
  note?: ReactNode;
  open(): void;
}

const most = 8;

/** Goes to a conversation or a person by a few letters of the name. */
export function Switcher({ onShow, onSearch }: Props): ReactElement {
  const session = useSession();
  const action = useAction();
  const listId = useId();
  const [typed, setTyped] = useState("");
  const [steps, setSteps] = useState(0);
  const words = typed.trim();

  const channels: Option[] = findChannels(session, words).map((channel) => ({
    key: channel.id,
    icon: <ChannelIcon channel={channel} />,
    name: nameOf(session, channel),
    note: noteOn(session, channel),
    open: () => onShow({ channel: channel.id }),
  }));
  const people: Option[] = findPeople(session, words).map((person) => ({
    key: person.pubkey,
    icon: <Avatar person={person} size={20} showPresence />,
    name: person.name,
    open: () => action.run(() => openDM(session, [person.pubkey]).then(onShow)),
  }));
  const options = [...channels, ...people].slice(0, most);
  options.push({
    key: "search",
    icon: <IconSearch size={18} aria-hidden />,
    name: words ? `Search messages for “${words}”` : "Search messages",
    open: () => onSearch(words),
  });
  const active = options.at(steps % options.length);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown") setSteps(steps + 1);
    else if (event.key === "ArrowUp") setSteps(steps - 1);
    else if (event.key === "Enter") active?.open();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <TextInput
        size="md"
        role="combobox"
        aria-label="Channel or person"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={`${listId}-${active?.key}`}
        placeholder="Channel or person"
        autoComplete="off"
        autoFocus
        data-autofocus
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setSteps(0);
        }}
        onKeyDown={onKeyDown}
      />
      <Problem>{action.problem}</Problem>
      <div id={listId} role="listbox" aria-label="Places">
        {options.map((option) => (
          <ListOption
            key={option.key}
            id={`${listId}-${option.key}`}
            aria-selected={option === active}
            onClick={option.open}
          >
            {option.icon}
            <span className="clip">{option.name}</span>
            {option.note}
          </ListOption>
        ))}
      </div>
    </>
  );
}

// Names that begin so come first, then one's own channels, and among those the unread.
function findChannels(session: Session, words: string): Channel[] {
  const start = fold(words.replace(/^[#@]/, ""));
  const weight = (channel: Channel): number =>
    4 * Number(fold(nameOf(session, channel)).startsWith(start)) +
    2 * Number(channel.joined && !channel.archived) +
    Number(session.unread.in(channel.id).length > 0);

  const channels = words ? session.channels.all() : session.channels.joined();
  return channels
    .filter((channel) => fits(nameOf(session, channel), words))
    .sort((a, b) => weight(b) - weight(a));
}

// Those with whom there is no direct message yet.
function findPeople({ channels, people, me }: Session, words: string): Person[] {
  if (!words) return [];
  const pairs = channels.all().filter(({ type, members }) => type === "dm" && members.size === 2);
  return people
    .all()
    .filter(({ pubkey, name, named }) => named && pubkey !== me.pubkey && fits(name, words))
    .filter(({ pubkey }) => !pairs.some(({ members }) => members.has(pubkey)));
}

function noteOn({ unread }: Session, channel: Channel): ReactNode {
  if (channel.archived) return <span className="tag end">Archived</span>;
  if (!channel.joined) return <span className="tag end">Not joined</span>;
  return <Count unread={unread.in(channel.id).length} urgent={channel.type === "dm"} />;
}
