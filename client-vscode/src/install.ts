/** What the user sees of an install: the offer, the progress and a failure. */

import { env, type LogOutputChannel, ProgressLocation, Uri, window } from "vscode";
import type { Environment } from "./environment";
import { chooseExecutable } from "./find";
import { findInstaller, type Installer, lacksOnnxRuntime, PYTHON_VERSIONS } from "./python";
import type { Status } from "./status";

export class Installation {
  private isRunning = false;

  constructor(
    private readonly environment: Environment,
    private readonly status: Status,
    private readonly log: LogOutputChannel,
    private readonly restart: () => void,
  ) {}

  async offerInstall(): Promise<void> {
    this.status.show(this.isRunning ? "installing" : "missing");
    if (this.isRunning) return;
    const installer = await findInstaller();
    if (!installer) return this.explainMissingTools();
    const before = await this.environment.findExecutable();
    const reason = (await this.environment.wasInstalled())
      ? "Meant needs a fresh copy of its server."
      : "Meant needs its server, which comes with this extension.";
    const python = installer.kind === "uv" ? ", and Python if you have none that fits" : "";
    const choice = await window.showInformationMessage(
      `${reason} Install it in a private environment with ${installer.kind}? This downloads its dependencies${python}.`,
      "Install",
      "Choose an Executable",
    );
    if (choice === "Choose an Executable") await chooseExecutable();
    if (choice !== "Install") return;
    // Every open window makes this offer, and another may have been answered first.
    if ((await this.environment.findExecutable()) !== before) this.restart();
    else await this.install(installer);
  }

  /** Installs without an offer, for a user who has asked. Another server keeps running meanwhile. */
  async installNow(): Promise<void> {
    const installer = await findInstaller();
    await (installer ? this.install(installer) : this.explainMissingTools());
    // After a failure, this shows the status of the other server again.
    if (installer && !(await this.environment.findExecutable())) this.restart();
  }

  private async explainMissingTools(): Promise<void> {
    const choice = await window.showWarningMessage(
      `To install its server, Meant needs uv, or Python ${PYTHON_VERSIONS.at(-1)} to ${PYTHON_VERSIONS[0]} with ` +
        "venv (python3-venv on Debian and Ubuntu). Install either, then try again.",
      "Get uv",
      "Try Again",
    );
    if (choice === "Get uv") {
      await env.openExternal(Uri.parse("https://docs.astral.sh/uv/getting-started/installation/"));
    }
    // After "Get uv" this brings the message back, with "Try Again" at hand.
    if (choice) this.restart();
  }

  private async install(installer: Installer): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.status.show("installing");
    const abort = new AbortController();
    try {
      await window.withProgress(
        { location: ProgressLocation.Notification, title: "Installing Meant", cancellable: true },
        (progress, token) => {
          token.onCancellationRequested(() => abort.abort());
          return this.environment.install(installer, abort.signal, (step) => {
            this.log.info(`Installing with ${installer.program}: ${step}`);
            progress.report({ message: `${step}…` });
          });
        },
      );
      this.restart();
    } catch (error) {
      this.status.show("missing");
      if (!abort.signal.aborted) void this.explainFailure(installer, error);
    } finally {
      this.isRunning = false;
    }
  }

  private async explainFailure(installer: Installer, error: unknown): Promise<void> {
    this.log.error(String(error));
    const cause = lacksOnnxRuntime(error)
      ? "It needs ONNX Runtime, which has no build for this system. There is none for Alpine or other musl " +
        "Linux, for 32-bit systems, or for macOS before 13."
      : "The output says why.";
    const choice = await window.showErrorMessage(
      `Meant's server could not be installed with ${installer.kind}. ${cause}`,
      "Show Output",
      "Try Again",
    );
    if (choice === "Show Output") this.log.show();
    if (choice === "Try Again") await this.install(installer);
  }
}
