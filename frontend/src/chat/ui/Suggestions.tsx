import type { ReactNode } from "react";
import { Avatar, PersonMark } from "./Avatar";
import type { Completion } from "./useCompletion";

/** The options of a completion. The focus stays in the field, which names the active one by its id. */
export function Suggestions({ id, list }: { id: string; list: Completion }): ReactNode {
  if (!list.active) return null;
  return (
    <div id={id} className="suggestions" role="listbox" aria-label="Suggestions">
      {list.options.map((option, at) => (
        <button
          key={option.person?.pubkey ?? option.text}
          id={`${id}-${at}`}
          type="button"
          className="choice"
          role="option"
          tabIndex={-1}
          aria-selected={option === list.active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => list.pick(option)}
        >
          {option.person ? (
            <>
              <Avatar person={option.person} size={24} showPresence />
              <span className="clip">{option.person.name}</span>
              <PersonMark person={option.person} />
            </>
          ) : (
            <>
              <b>{option.text}</b>
              <span className="clip">{option.note}</span>
            </>
          )}
        </button>
      ))}
    </div>
  );
}
