/** Tells the user about text that the server has no language pack for. */

import { window } from "vscode";
import { NotificationType, type StaticFeature } from "vscode-languageclient/node";

export interface UncheckedLanguages {
  languages: string[];
  message: string;
}

export const UNCHECKED_LANGUAGES = new NotificationType<UncheckedLanguages>("meant/uncheckedLanguages");

/** Asks the server to send that notification in place of a plain message. */
export const uncheckedLanguagesFeature: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, meantUncheckedLanguages: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** Resolves to whether the user wants the extension's own server, which is offered if `canSwitch`. */
export async function showUncheckedLanguages(message: string, canSwitch: boolean): Promise<boolean> {
  const buttons = canSwitch ? ["Use the Extension's Server"] : [];
  return Boolean(await window.showWarningMessage(message, ...buttons));
}
