import { Popover } from "@mantine/core";
import { IconMoodPlus } from "@tabler/icons-react";
import type { ReactElement, ReactNode } from "react";
import type { Message } from "../state/messages";
import { CustomEmoji } from "./Attachments";
import { IconButton } from "./buttons";
import { useSession } from "./hooks";
import { namesOf } from "./words";

const palette =
  "👍 ❤️ 😂 🎉 👀 ✅ 🙏 🔥 😊 😍 🤔 😮 😢 😅 😎 🥳 👏 🙌 💪 👋 👌 👎 🤝 🫡 🚀 💯 💡 ⭐ ❓ ❌ 🐝 🍯".split(
    " ",
  );

/** The reactions under a message. Pressing one adds one's own, or takes it back. */
export function Reactions(props: { message: Message; onToggle(emoji: string): void }): ReactNode {
  const { me, people, writeAccess } = useSession();
  if (props.message.reactions.length === 0) return null;
  return (
    <div className="reactions">
      {props.message.reactions.map(({ emoji, picture, events }) => {
        const keys = events.map((event) => event.pubkey);
        return (
          <button
            key={emoji}
            type="button"
            className="reaction"
            title={namesOf(people, keys)}
            disabled={!!writeAccess.readOnly}
            aria-pressed={keys.includes(me.pubkey)}
            onClick={() => props.onToggle(emoji)}
          >
            <span className="clip">
              <CustomEmoji name={emoji} url={picture} />
            </span>{" "}
            {keys.length}
          </button>
        );
      })}
    </div>
  );
}

interface PickerProps {
  opened: boolean;
  onChange(opened: boolean): void;
  onPick(emoji: string): void;
}

/** The button that offers emoji to react with. */
export function ReactionPicker({ opened, onChange, onPick }: PickerProps): ReactElement {
  const pick = (emoji: string): void => {
    onChange(false);
    onPick(emoji);
  };
  return (
    <Popover
      opened={opened}
      onChange={onChange}
      position="top-end"
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <IconButton icon={IconMoodPlus} label="React" onClick={() => onChange(!opened)} />
      </Popover.Target>
      <Popover.Dropdown p={6}>
        <div className="palette">
          {palette.map((emoji) => (
            <button key={emoji} type="button" onClick={() => pick(emoji)}>
              {emoji}
            </button>
          ))}
        </div>
      </Popover.Dropdown>
    </Popover>
  );
}
