/** The extension only finds, installs and starts the server. All checking is the server's. */

import { join } from "node:path";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { Environment } from "./environment";
import { chooseExecutable } from "./find";
import { isFixOnSaveEnabled, setFixOnSave, watchAutoSaves, watchNotebookSaves } from "./save";
import { Server } from "./server";
import { setEnabled } from "./settings";
import { Status } from "./status";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Meant", { log: true });
  const status = new Status();
  const environment = new Environment(
    context.asAbsolutePath("dist"),
    join(context.globalStorageUri.fsPath, "server"),
  );
  server = new Server(environment, status, log);
  const restart = () => server?.restart();
  const updateFixOnSaveContext = () =>
    commands.executeCommand("setContext", "meant.fixesOnSave", isFixOnSaveEnabled());

  // meant.checkWorkspace is the server's command, which the language client registers.
  context.subscriptions.push(
    log,
    status,
    watchAutoSaves(),
    watchNotebookSaves(),
    commands.registerCommand("meant.restart", restart),
    commands.registerCommand("meant.turnOn", () => setEnabled(true)),
    commands.registerCommand("meant.turnOff", () => setEnabled(false)),
    commands.registerCommand("meant.turnFixOnSaveOn", () => setFixOnSave(true)),
    commands.registerCommand("meant.turnFixOnSaveOff", () => setFixOnSave(false)),
    commands.registerCommand("meant.chooseExecutable", chooseExecutable),
    commands.registerCommand("meant.showOutput", () => log.show()),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("meant.path") || event.affectsConfiguration("meant.enable")) restart();
      if (event.affectsConfiguration("editor.codeActionsOnSave")) void updateFixOnSaveContext();
    }),
  );
  void updateFixOnSaveContext();
  restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
