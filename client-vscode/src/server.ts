/** Starts and stops the language server. */

import { homedir } from "node:os";
import { type Disposable, type LogOutputChannel, Uri, window, workspace } from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
} from "vscode-languageclient/node";
import type { Environment } from "./environment";
import { chooseExecutable, type Executable, findExecutable } from "./find";
import { Installation } from "./install";
import { showUncheckedLanguages, UNCHECKED_LANGUAGES, uncheckedLanguagesFeature } from "./languages";
import { runProgram } from "./programs";
import { wasSavedAfterDelay } from "./save";
import { getExplicitSettings, isEnabled } from "./settings";
import type { Status } from "./status";
import { syncTabs } from "./tabs";

/** Whatever can be edited. The server decides which languages it checks. */
const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-scm"];
const CHECK_WORKSPACE = "meant.checkWorkspace";

export class Server {
  private client: LanguageClient | undefined;
  private tabSync: Disposable | undefined;
  private queue = Promise.resolve();
  /** Whether the workspace has been checked, so that a new server must list its problems again. */
  private checksWorkspace = false;
  private readonly installation: Installation;

  constructor(
    private readonly environment: Environment,
    private readonly status: Status,
    private readonly log: LogOutputChannel,
  ) {
    this.installation = new Installation(environment, status, log, () => this.restart());
  }

  /** Queued, so that there is never a second server. Nothing in the queue waits for the user. */
  restart(): Promise<void> {
    this.queue = this.queue
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => this.reportFailure(error));
    return this.queue;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.tabSync?.dispose();
    // The library ends the process itself if it does not answer.
    await client?.dispose().catch((error) => this.log.warn(String(error)));
  }

  private async start(): Promise<void> {
    if (!isEnabled()) return this.status.show("off");
    this.status.show("starting");
    // A version manager's shim picks the program by the working directory.
    const cwd = (workspace.isTrusted && workspace.workspaceFolders?.[0]?.uri.fsPath) || homedir();
    const executable = await findExecutable(this.environment, cwd);
    if (!executable) {
      void this.installation.offerInstall();
      return;
    }
    try {
      // A wrong path or a broken install then gives one clear message, and not a series of crashes.
      const version = await runProgram(executable.path, ["--version"], { cwd, timeout: 60_000 });
      this.log.info(`Starting ${executable.path} (${version}), from ${executable.origin}`);
    } catch (error) {
      this.reportFailure(error, executable);
      return;
    }
    this.client = this.createClient(executable, cwd);
    this.tabSync = syncTabs(this.client);
    await this.client.start();
  }

  private createClient({ path: command, origin }: Executable, cwd: string): LanguageClient {
    const client: LanguageClient = new LanguageClient(
      "meant",
      "Meant",
      { command, args: ["lsp"], transport: TransportKind.stdio, options: { cwd } },
      {
        documentSelector: SCHEMES.map((scheme) => ({ scheme })),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        synchronize: { configurationSection: "meant" },
        middleware: {
          executeCommand: async (command, args, next) => {
            if (command !== CHECK_WORKSPACE) return next(command, args);
            return this.checkWorkspace(client);
          },
          notebooks: {
            didSave: async (notebook, next) => (wasSavedAfterDelay(notebook) ? undefined : next(notebook)),
          },
          workspace: {
            configuration: ({ items }) =>
              items.map(({ scopeUri }) => getExplicitSettings(scopeUri ? Uri.parse(scopeUri) : undefined)),
            // With no section named, the notification carries no values, and the server asks for them.
            // It cannot be sent when the change is one that stops this server, and then need not be.
            didChangeConfiguration: (_sections, next) => next(undefined).catch(() => {}),
          },
        },
      },
    );
    client.registerFeature(uncheckedLanguagesFeature);
    client.onNotification(UNCHECKED_LANGUAGES, async ({ languages, message }) => {
      const bundled = await this.environment.listLanguages();
      const canSwitch = origin === "PATH" && languages.some((code) => bundled.includes(code));
      if (await showUncheckedLanguages(message, canSwitch)) await this.installation.installNow();
    });
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Starting) this.status.show("starting");
      else this.status.show(newState === State.Running ? "running" : "failed");
      if (newState === State.Running && this.checksWorkspace) void this.checkWorkspace(client);
    });
    return client;
  }

  private async checkWorkspace(client: LanguageClient): Promise<void> {
    // Set first, so that a check that a restart interrupts is resumed. One that is cancelled is not.
    this.checksWorkspace = true;
    try {
      await client.start(); // It counts as running a moment before its handshake is over.
      const finished = await client.sendRequest(ExecuteCommandRequest.type, { command: CHECK_WORKSPACE });
      if (finished === false) this.checksWorkspace = false;
    } catch (error) {
      this.log.warn(`The workspace check was interrupted: ${error}`);
    }
  }

  private reportFailure(error: unknown, executable?: Executable): void {
    this.log.error(String(error));
    this.status.show("failed");
    if (executable) void this.showStartError(error, executable);
  }

  private async showStartError(error: unknown, { path, origin }: Executable): Promise<void> {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const choice = await window.showErrorMessage(
      `Meant's server from ${origin} ${isMissing ? "was not found" : "does not run"}: ${path}`,
      origin === "the private environment" ? "Reinstall" : "Choose an Executable",
      "Show Output",
    );
    if (choice === "Reinstall") await this.installation.offerInstall();
    if (choice === "Choose an Executable") await chooseExecutable();
    if (choice === "Show Output") this.log.show();
  }
}
