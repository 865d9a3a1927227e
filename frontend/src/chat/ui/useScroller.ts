import { type RefObject, useCallback, useEffect, useRef, useState } from "react";
import type { VirtualizerHandle } from "virtua";
import type { Timeline } from "../state/timeline";
import { useSession } from "./hooks";

/** A list that stays at its end while it grows, until its reader scrolls up or is led elsewhere. */
export interface Scroller {
  viewport: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  list: RefObject<VirtualizerHandle | null>;
  atEnd: boolean;
  /** The indexes of the rows on the screen; undefined while the list is on its way somewhere. */
  rowsOnShow(): { first: number; last: number; atEnd: boolean } | undefined;
  /** Redraws the view, since scrolling has come to rest, and soon lets go of rows far above. */
  onRest(): void;
  toEnd(): void;
  /** Stops following and paging, until `toRow` or `toEnd`. */
  hold(): void;
  toRow(index: number, align: "start" | "center"): void;
}

// In pixels: with less than this left beyond the screen, the next page is read.
const reserve = 2000;
// In milliseconds. The list goes on aiming at a row while it measures those around it, and a page
// that came meanwhile would put another row at that index.
const aiming = 300;
// In milliseconds. Rows above go only once the reader has stood still for this long, since the list
// loses its place if they go during a scroll, or just before one.
const pause = 1000;

/** Follows the end of a timeline, and reads more of it when little is left on either side. */
export function useScroller(timeline: Timeline): Scroller {
  const { connection } = useSession();
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const mode = useRef<"following" | "free" | "held">("held");
  const lastTop = useRef(0);
  const release = useRef(0);
  const [atEnd, setAtEnd] = useState(true);
  const [, setRests] = useState(0);

  const onScroll = useCallback((): void => {
    const view = viewport.current;
    if (!view?.clientHeight || mode.current === "held") return;

    // Growth moves the end away too, but only the reader moves the top upwards.
    const below = view.scrollHeight - view.scrollTop - view.clientHeight;
    if (below < 24 && timeline.current) mode.current = "following";
    else if (view.scrollTop < lastTop.current) mode.current = "free";
    lastTop.current = view.scrollTop;

    const following = mode.current === "following";
    setAtEnd(following);
    if (timeline.problem) return;

    if (following) timeline.shorten(timeline.messages.length);
    if (below < reserve) void timeline.loadNewer();
    if (view.scrollTop < (following ? 1 : reserve)) void timeline.loadOlder();
  }, [timeline]);

  const onResize = useCallback((): void => {
    const view = viewport.current;
    if (view && mode.current === "following") view.scrollTop = view.scrollHeight;
    onScroll();
  }, [onScroll]);

  useEffect(() => {
    const view = viewport.current;
    if (!view || !content.current) return;

    const sizes = new ResizeObserver(onResize);
    sizes.observe(view);
    sizes.observe(content.current);
    view.addEventListener("scroll", onScroll, { passive: true });
    // A page that has nothing to draw changes no size.
    const unwatch = timeline.watch(() => requestAnimationFrame(onResize));

    return () => {
      sizes.disconnect();
      view.removeEventListener("scroll", onScroll);
      unwatch();
    };
  }, [timeline, onScroll, onResize]);

  const rowsOnShow: Scroller["rowsOnShow"] = () => {
    const [rows, view] = [list.current, viewport.current];
    if (!rows || !view || mode.current === "held") return undefined;

    const atEnd = mode.current === "following";
    // The list's own offset is out of date for a frame after rows have come or gone above.
    const top = atEnd ? rows.scrollSize - rows.viewportSize : view.scrollTop;
    const last = atEnd ? Number.POSITIVE_INFINITY : rows.findItemIndex(top + rows.viewportSize);
    return { first: rows.findItemIndex(top), last, atEnd };
  };

  const shortenIfStillAt = (top?: number): void => {
    const onShow = rowsOnShow();
    if (!onShow || viewport.current?.scrollTop !== top) return;

    if (timeline.loaded && timeline.busy) setTimeout(shortenIfStillAt, pause, top);
    else timeline.shorten(onShow.first);
  };

  const onRest = (): void => {
    if (mode.current === "held") return;

    setRests((before) => before + 1);
    setTimeout(shortenIfStillAt, pause, viewport.current?.scrollTop);
  };

  const hold = (): void => {
    clearTimeout(release.current);
    mode.current = "held";
    setAtEnd(false);
  };

  const toRow = (index: number, align: "start" | "center"): void => {
    list.current?.scrollToIndex(index, { align });

    const free = (): void => {
      if (mode.current === "held") mode.current = "free";
      onScroll();
      onRest();

      // The keyboard and a screen reader go on from the message that a link names.
      const linked = viewport.current?.querySelector<HTMLElement>("[data-linked] .message");
      if (align === "center" && !linked?.contains(document.activeElement)) {
        linked?.focus({ preventScroll: true });
      }
    };
    // A tab that is not on show has no frames, and measures nothing.
    requestAnimationFrame(() => {
      release.current = window.setTimeout(free, aiming);
    });
  };

  const follow = (): void => {
    mode.current = timeline.current ? "following" : "free";
    onResize();
  };

  const toEnd = (): void => {
    if (timeline.current) follow();
    else void timeline.moveTo(undefined, connection.epoch).then(follow);
  };

  return { viewport, content, list, atEnd, rowsOnShow, onRest, toEnd, hold, toRow };
}
