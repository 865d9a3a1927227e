import { type RefObject, useEffect, useRef, useState } from "react";

/** A list that stays at its end while it grows, until its reader scrolls up. */
export interface Scroller {
  viewport: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  atEnd: boolean;
  toEnd(): void;
}

/** Follows the end of a list, and calls back whenever little is left above what is on show. */
export function useScroller(onNearStart: () => void): Scroller {
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [atEnd, setAtEnd] = useState(true);

  useEffect(() => {
    const view = viewport.current;
    if (!view || !content.current) return;
    let lastTop = 0;
    const onScroll = (): void => {
      // Growth moves the end away too, but only the reader moves the top upwards.
      if (view.scrollHeight - view.scrollTop - view.clientHeight < 24) following.current = true;
      else if (view.scrollTop < lastTop) following.current = false;
      lastTop = view.scrollTop;
      setAtEnd(following.current);
      if (view.scrollTop < (following.current ? 1 : 2000)) onNearStart();
    };
    const sizes = new ResizeObserver(() => {
      if (following.current) view.scrollTop = view.scrollHeight;
      onScroll();
    });
    sizes.observe(view);
    sizes.observe(content.current);
    view.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      sizes.disconnect();
      view.removeEventListener("scroll", onScroll);
    };
  }, [onNearStart]);

  const toEnd = (): void => {
    following.current = true;
    viewport.current?.scrollTo(0, viewport.current.scrollHeight);
  };
  return { viewport, content, atEnd, toEnd };
}
