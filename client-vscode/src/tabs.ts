/**
 * Closes a document on the server when its last tab closes.
 *
 * VS Code keeps a document alive for as long as any extension or diff has used it, and sends no `didClose`
 * meanwhile. Its diagnostics would stay in the Problems view, even after the file is renamed or deleted.
 */

import {
  type Disposable,
  type Tab,
  TabInputNotebook,
  TabInputNotebookDiff,
  TabInputText,
  TabInputTextDiff,
  window,
  workspace,
} from "vscode";
import {
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  type LanguageClient,
  NotebookDocumentSyncRegistrationType,
} from "vscode-languageclient/node";

export function syncTabs(client: LanguageClient): Disposable {
  const closedUris = new Set<string>();
  return window.tabGroups.onDidChangeTabs(({ opened, changed, closed }) => {
    if (!client.isRunning()) return;
    const openUris = new Set(window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap(getUris)));
    for (const uri of closed.flatMap(getUris)) {
      if (openUris.has(uri)) continue;
      closedUris.add(uri);
      sendOpenState(client, uri, false).catch((error) => client.warn(String(error), undefined, false));
    }
    for (const uri of [...opened, ...changed].flatMap(getUris)) {
      if (!openUris.has(uri) || !closedUris.delete(uri)) continue;
      sendOpenState(client, uri, true).catch((error) => client.warn(String(error), undefined, false));
    }
  });
}

function getUris({ input }: Tab): string[] {
  if (input instanceof TabInputText || input instanceof TabInputNotebook) return [input.uri.toString()];
  if (input instanceof TabInputTextDiff || input instanceof TabInputNotebookDiff) {
    return [input.original.toString(), input.modified.toString()];
  }
  return [];
}

/** Does nothing for a document that VS Code has disposed of, since the client library handles those. */
async function sendOpenState(client: LanguageClient, uri: string, isOpen: boolean): Promise<void> {
  const document = workspace.textDocuments.find((candidate) => candidate.uri.toString() === uri);
  if (document) {
    const feature = isOpen
      ? client.getFeature(DidOpenTextDocumentNotification.method)
      : client.getFeature(DidCloseTextDocumentNotification.method);
    await feature.getProvider(document)?.send(document);
  }
  const notebook = workspace.notebookDocuments.find((candidate) => candidate.uri.toString() === uri);
  if (!notebook?.cellCount) return;
  const provider = client
    .getFeature(NotebookDocumentSyncRegistrationType.method)
    .getProvider(notebook.cellAt(0));
  const isSynchronized = Boolean(provider?.getSynchronizedCells(notebook));
  if (isOpen && !isSynchronized) await provider?.sendDidOpenNotebookDocument(notebook);
  if (!isOpen && isSynchronized) await provider?.sendDidCloseNotebookDocument(notebook);
}
