/** The editor's settings, as far as they concern Meant. */

import { ConfigurationTarget, type Uri, workspace } from "vscode";

/** Only what someone has set. The defaults in package.json are for display: the server's own apply. */
export function getExplicitSettings(scope: Uri | undefined): Record<string, unknown> {
  const settings = workspace.getConfiguration("meant", scope);
  const section = workspace.getConfiguration(undefined, scope).get<object>("meant") ?? {};
  const entries = Object.entries(section).filter(([key]) => {
    const levels = settings.inspect(key);
    return (levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue ?? "") !== "";
  });
  return Object.fromEntries(entries);
}

export function isEnabled(): boolean {
  return workspace.getConfiguration("meant").get("enable", true);
}

export async function setEnabled(enable: boolean): Promise<void> {
  await updateSetting("meant.enable", enable);
}

export async function setPath(path: string): Promise<void> {
  await updateSetting("meant.path", path);
}

/** The actions on save may also be written as a list of those that are on. */
export function asTable(actions: unknown): Record<string, unknown> {
  if (Array.isArray(actions)) return Object.fromEntries(actions.map((kind) => [kind, "explicit"]));
  return { ...(actions as object | undefined) };
}

/** Writes where it takes effect: to the workspace if that already sets the key, else to the user's settings. */
async function updateSetting(key: string, value: unknown): Promise<void> {
  const settings = workspace.getConfiguration();
  await settings.update(key, value, getTarget(settings.inspect(key)?.workspaceValue !== undefined));
}

export function getTarget(inWorkspace: boolean): ConfigurationTarget {
  return inWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
}
