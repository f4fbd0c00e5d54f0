// What the status bar says.

import { update } from "./state.js";

/** @typedef {{text: string, failed?: boolean, holds?: () => boolean}} Notice */

/** @param {string} text */
export const announce = (text) => update({ notice: { text } });

/**
 * @param {string} text
 * @param {() => boolean} [holds] It stays until this is false. Without it, it stays until the next edit.
 * @returns {false}
 */
export function complain(text, holds) {
  update({ notice: { text, failed: true, holds } });
  return false;
}
