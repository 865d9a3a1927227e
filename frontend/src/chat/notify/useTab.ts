import { useWindowEvent } from "@mantine/hooks";
import { useEffect } from "react";
import skep from "../../shared/skep.svg";
import { callsFor } from "../nostr/mentions";
import { useSession, useWatch } from "../ui/hooks";

const iconSide = 64;

/** Has the tab's title count what is unread, and its icon show when something calls. */
export function useTab(where: string): void {
  const session = useSession();
  const { alerts, channels, relay } = session;
  const unread = useWatch(session.unread);
  const levels = useWatch(session.levels);
  const inbox = useWatch(session.inbox);

  const heard = channels.joined().filter(({ id }) => levels.of(id) !== "muted");
  const news = heard.flatMap(({ id }) => unread.in(id));
  const calls = heard.flatMap(({ id, type }) => {
    const hearsAll = type === "dm" || levels.of(id) === "all";
    return unread.in(id).filter((event) => hearsAll || callsFor(event, session.me));
  });

  const elsewhere = inbox.newsOutsideChannels();
  const total = news.length + elsewhere.length;
  const urgent = calls.length + elsewhere.length;
  const called = urgent > 0;

  useEffect(() => {
    document.title = total > 0 ? `(${total}) ${where}` : where;
  }, [total, where]);

  useEffect(() => void navigator.setAppBadge?.(urgent).catch(() => {}), [urgent]);

  useEffect(() => {
    const picture = new Image();
    picture.onload = () => drawIcon(picture, called);
    picture.src = relay.icon?.startsWith("data:image/") ? relay.icon : skep;
    return () => {
      picture.onload = null;
    };
  }, [called, relay.icon]);

  const closeSeen = (): void => void alerts.closeSeen();
  useEffect(() => void alerts.closeSeen(), [alerts]);
  useWindowEvent("focus", closeSeen);
  useWindowEvent("hashchange", closeSeen);
  useWindowEvent("visibilitychange", closeSeen);
}

function drawIcon(picture: HTMLImageElement, withDot: boolean): void {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = iconSide;
  const pen = canvas.getContext("2d");
  if (!pen) return;

  pen.drawImage(picture, 0, 0, iconSide, iconSide);
  if (withDot) {
    const radius = iconSide / 4;
    pen.fillStyle = "#e03131";
    pen.arc(iconSide - radius, radius, radius, 0, 2 * Math.PI);
    pen.fill();
  }
  document.querySelector("link[rel=icon]")?.setAttribute("href", canvas.toDataURL());
}
