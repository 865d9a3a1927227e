import type { KeyboardEvent } from "react";

/**
 * Whether a key belongs to an input method, as for Japanese or Chinese. Safari ends the composition
 * before it reports the Enter that confirmed it, and only the key code 229 then tells.
 */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}
