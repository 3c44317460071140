/** The status bar item. */

import { commands, StatusBarAlignment, ThemeColor, window } from "vscode";

const COMMAND_LIST = { title: "Commands", command: "workbench.action.quickOpen", arguments: [">Meant: "] };

const STATES = {
  starting: { icon: "loading~spin", tooltip: "Meant is starting", command: "meant.showOutput" },
  installing: { icon: "loading~spin", tooltip: "Meant is installing", command: "meant.showOutput" },
  running: { icon: "check", tooltip: "Meant is checking spelling", command: COMMAND_LIST },
  off: { icon: "circle-slash", tooltip: "Meant is off. Click to turn it on", command: "meant.turnOn" },
  missing: { icon: "warning", tooltip: "Meant has no server. Click to install it", command: "meant.restart" },
  failed: { icon: "error", tooltip: "Meant's server stopped. Click to restart it", command: "meant.restart" },
};

export class Status {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);

  show(state: keyof typeof STATES): void {
    const { icon, tooltip, command } = STATES[state];
    const needsUser = state === "missing" || state === "failed";
    this.item.name = "Meant";
    this.item.text = `$(${icon}) Meant`;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.backgroundColor = needsUser ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();
    void commands.executeCommand("setContext", "meant.running", state === "running");
  }

  dispose(): void {
    this.item.dispose();
  }
}
