/** Fix on save, and what auto save means for it and for notebooks. */

import { type Disposable, languages, TextDocumentSaveReason, window, workspace } from "vscode";
import { asTable, getTarget } from "./settings";

const FIX_ALL = "source.fixAll.meant";
const EDITOR_KEY = "editor.codeActionsOnSave";
const NOTEBOOK_KEY = "notebook.codeActionsOnSave";

/** The value of the most specific kind that covers Meant's action, which is the one that VS Code obeys. */
function getFixOnSaveMode(): unknown {
  const actions = asTable(workspace.getConfiguration().get(EDITOR_KEY));
  return actions[FIX_ALL] ?? actions["source.fixAll"] ?? actions.source;
}

function getAutoSaveMode(): string {
  return workspace.getConfiguration("files").get("autoSave", "off");
}

export function isFixOnSaveEnabled(): boolean {
  return [true, "explicit", "always"].includes(getFixOnSaveMode() as string | boolean);
}

/** For text files and notebooks, leaving their other actions as they are. */
export async function setFixOnSave(isEnabled: boolean): Promise<void> {
  const settings = workspace.getConfiguration();
  const savesOnFocusChange = ["onFocusChange", "onWindowChange"].includes(getAutoSaveMode());
  for (const key of [EDITOR_KEY, NOTEBOOK_KEY]) {
    const levels = settings.inspect(key);
    // VS Code merges the levels of a table, so the workspace's matters only if it names our action.
    const inWorkspace = FIX_ALL in asTable(levels?.workspaceValue);
    const actions = asTable(inWorkspace ? levels?.workspaceValue : levels?.globalValue);
    const enabledMode = savesOnFocusChange && key === EDITOR_KEY ? "always" : "explicit";
    // Merely to remove it would leave it on under a general `source.fixAll`.
    const mode = isEnabled ? enabledMode : "never";
    await settings.update(key, { ...actions, [FIX_ALL]: mode }, getTarget(inWorkspace));
  }
  if (isEnabled && getAutoSaveMode() === "afterDelay") void explainAutoSave();
}

let hasExplainedAutoSave = false;

async function explainAutoSave(): Promise<void> {
  hasExplainedAutoSave = true;
  const message =
    "Meant fixes misspellings only when you save by hand: VS Code runs no fixes on this auto save.";
  const buttons = getAutoSaveMode() === "afterDelay" ? [] : ["Fix on Auto Save Too"];
  if (await window.showInformationMessage(message, ...buttons)) await setFixOnSave(true);
}

/** Tells the user, once per window, when an auto save skips the fixes that they have turned on. */
export function watchAutoSaves(): Disposable {
  return workspace.onWillSaveTextDocument(({ document, reason }) => {
    const runsFixes =
      reason === TextDocumentSaveReason.Manual ||
      (reason === TextDocumentSaveReason.FocusOut && getFixOnSaveMode() === "always");
    if (hasExplainedAutoSave || runsFixes || !isFixOnSaveEnabled()) return;
    const diagnostics = languages.getDiagnostics(document.uri);
    if (diagnostics.some(({ source, code }) => source === "meant" && code === "misspelling")) {
      void explainAutoSave();
    }
  });
}

const timedNotebookSaves = new WeakSet<object>();

/** LSP gives no reason for a notebook's save, and the server must not take a timed one for the end of typing. */
export function watchNotebookSaves(): Disposable {
  return workspace.onWillSaveNotebookDocument(({ notebook, reason }) => {
    if (reason === TextDocumentSaveReason.AfterDelay) timedNotebookSaves.add(notebook);
    else timedNotebookSaves.delete(notebook);
  });
}

export function wasSavedAfterDelay(notebook: object): boolean {
  return timedNotebookSaves.has(notebook);
}
