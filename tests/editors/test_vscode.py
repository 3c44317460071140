"""The built .vsix in real VS Code: code-server, driven through Chromium.

A launch is slow, so the tests share one window, and go in the order of a new user's day: no server yet,
an untrusted workspace, a trusted one, an upgrade.
"""

import io
import json
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CLIENT = Path(__file__).parents[2] / "client-vscode"
PYTHON = Path(sys.executable).resolve()
TIMEOUT_MS = 60_000
INSTALL_TIMEOUT_MS = 600_000
LIGHT_BULB = ".codicon-lightbulb-autofix, .codicon-gutter-lightbulb-auto-fix"

SETTINGS = {
    "chat.disableAIFeatures": True,
    "explorer.confirmDelete": False,
    "files.enableTrash": False,
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.autoSurround": "never",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "extensions.ignoreRecommendations": True,
    "git.promptToSaveFilesBeforeCommit": "never",
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.useModal": "off",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
}


def make_notebook(*sources):
    cells = [{"cell_type": "code", "source": [source], "metadata": {}, "outputs": []} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


FILES = {
    "warmup.md": "# symbol\n",
    "warmup.json": '{"symbol": 1}\n',
    "draft.txt": "",
    "german.txt": "Wir haben den Brief leider nicht erhalen, und das ist sehr schade.\n",
    "roof.txt": "Three is a boy on the roof.\n",
    "jargon.md": "We recieve the data.\n",
    "colour.txt": "The colour of the sky is blue.\n",
    "toggle.txt": "This is a seperate matter.\n",
    "saved.txt": "We recieve the data.\n",
    "unopened.md": "That is definately the case.\n",
    "cells.ipynb": make_notebook("# We recieve the data."),
    "saved.ipynb": make_notebook("# We recieve the data."),
    "diffed.ipynb": make_notebook("# It is a seperate step.", "# We recieve the data."),
    "ignored.md": "It is an obvous plan.\n",
    "list/first.md": "It is the first occurence.\n",
    "list/second.md": "It is the second begining.\n",
    "list/third.md": "It is a third enviroment.\n",
    ".vscode/settings.json": json.dumps({"meant.path": "tools/meant"}),
}


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)
    return value


def get_centre(squiggle):
    """The editor replaces a squiggle's element whenever it draws the line, so the mouse goes to its position."""
    box = wait_until(squiggle.bounding_box)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def write_file(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def install_traced_server(path, python_path=()):
    """The real server, but running it adds its arguments to the file that this returns."""
    trace = path.with_suffix(".ran")
    command = f'PYTHONPATH="{os.pathsep.join(python_path)}" exec "{sys.executable}" -m meant "$@"'
    write_file(path, f'#!/bin/sh\necho "$@" >>"{trace}"\n{command}\n', 0o755)
    return trace


class Machine:
    """A new user's: an empty home, and a PATH with neither meant, uv nor Python."""

    def __init__(self, root, find_program):
        self.root, self.bin, self.project = root, root / "bin", root / "project"
        self.storage = root / "data/User/globalStorage/meant.meant/server"
        self.uv = os.environ.get("UV") or find_program("uv")
        self.bin.mkdir()
        for path in [Path(find_program("git")), *Path("/usr/bin").iterdir(), *Path("/bin").iterdir()]:
            if not re.match(r"meant|uv|py", path.name) and not (self.bin / path.name).is_symlink():
                (self.bin / path.name).symlink_to(path)
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("XDG_", "VSCODE_", "PYTHONPATH"))
        }
        self.env |= {
            "HOME": str(root),
            "PATH": str(self.bin),
            "UV_PYTHON_DOWNLOADS": "never",
            "UV_CACHE_DIR": subprocess.check_output([self.uv, "cache", "dir"], text=True).strip(),
            "EXTENSIONS_GALLERY": "{}",
            # Or VS Code would take its PATH from a login shell.
            "VSCODE_CLI": "1",
        }
        self.code_server = [
            find_program("code-server"),
            *("--config", root / "code-server.yaml"),
            *("--user-data-dir", root / "data"),
            *("--extensions-dir", root / "extensions"),
        ]
        write_file(root / "code-server.yaml", "bind-addr: 127.0.0.1:0\nauth: none\n")
        write_file(root / "data/User/settings.json", json.dumps(SETTINGS))
        for name, text in FILES.items():
            write_file(self.project / name, text)
        write_file(root / ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        self.git("init", "--quiet")
        self.trace = install_traced_server(self.project / "tools/meant")

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.project, env=self.env, check=True)

    def install_extension(self, vsix):
        subprocess.run([*self.code_server, "--install-extension", vsix], env=self.env, check=True)

    def install_uv_wrapper(self, before="", after=""):
        """The real uv, with a Python to find. `before` and `after` are shell commands around each call."""
        call = f'PATH="{PYTHON.parent}:$PATH" "{self.uv}" "$@" || exit'
        write_file(self.bin / "uv", f"#!/bin/sh\n{before}\n{call}\n{after}\n", 0o755)

    def list_environments(self):
        return set(self.storage.glob("*"))


class Window:
    def __init__(self, page):
        self.page = page
        self.editor = page.locator(".part.editor")
        self.status = page.locator('[id="meant.meant.status"]')

    def quick_pick(self, text):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(text)
        name = text.removeprefix(">")
        self.page.locator(".quick-input-list .monaco-list-row", has_text=name).first.click()

    def run(self, command):
        self.quick_pick(">" + command)

    def open(self, name):
        self.quick_pick(name)
        expect(self.editor.locator(".tab.active")).to_contain_text(name)

    def close_editor(self):
        """Waits until the next editor has taken the focus, which would otherwise interrupt the next step."""
        tabs = self.editor.locator(".tab")
        remaining_count = tabs.count() - 1
        self.run("View: Close Editor")
        expect(tabs).to_have_count(remaining_count)
        if remaining_count:
            expect(self.editor.locator(":focus")).to_have_count(1)

    def start_language_extensions(self):
        """VS Code cancels a pending fix menu when an extension registers code actions, as these two do on starting.

        Each registers its document symbols in the same step, and those show in the breadcrumbs.
        """
        for name in ("warmup.md", "warmup.json"):
            self.open(name)
            self.editor.locator(".view-line", has_text="symbol").get_by_text("symbol").click()
            expect(self.editor.locator(".monaco-breadcrumbs")).to_contain_text("symbol")
            self.close_editor()

    def reload(self):
        with self.page.expect_event("load", timeout=INSTALL_TIMEOUT_MS):
            self.run("Developer: Reload Window")

    def find_notification(self, text):
        return self.page.locator(".notification-toast", has_text=text)

    def click_notification(self, text, button):
        self.find_notification(text).get_by_role("button", name=button, exact=True).click()

    def accept_install(self):
        self.run("Notifications: Clear All Notifications")
        self.status.click()
        self.click_notification("with uv? This downloads its dependencies", "Install")

    def configure(self, settings):
        """In a browser, the server's side is "remote", and only its settings can name an executable."""
        self.run("Preferences: Open Remote Settings (JSON)")
        expect(self.editor.locator(".tab.active")).to_contain_text("settings.json")
        self.editor.locator(".view-lines").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(json.dumps(settings))
        expect(self.editor.locator(".tab.active.dirty")).to_have_count(1)
        self.page.keyboard.press("Control+s")
        expect(self.editor.locator(".tab.active.dirty")).to_have_count(0)
        self.close_editor()

    def filter_problems(self, text):
        """Opens the Problems view, filtered by a text, and returns the rows of its findings."""
        self.run("Problems: Focus on Problems View")
        self.page.get_by_placeholder(re.compile(r"^Filter \(e\.g\. text")).fill(text)
        return self.page.locator('.markers-panel .monaco-list-row[aria-level="2"]')

    def select_in_explorer(self, name):
        """Selects a file or folder at the top of the Explorer."""
        self.run("File: Focus on Files Explorer")
        row = self.page.locator(".explorer-folders-view").get_by_role("treeitem", name=name, exact=True)
        # A plain click would open the file, whose editor might then take the keyboard.
        row.click(button="right")
        expect(self.page.get_by_role("menuitem", name="Rename")).to_be_visible()
        self.page.keyboard.press("Escape")

    def rename(self, old, new):
        explorer = self.page.locator(".explorer-folders-view")
        self.select_in_explorer(old)
        self.page.keyboard.press("F2")
        explorer.locator("input").fill(new)
        self.page.keyboard.press("Enter")
        expect(explorer.get_by_role("treeitem", name=new, exact=True)).to_be_visible()

    def expect_status(self, text, timeout=TIMEOUT_MS):
        expect(self.status).to_have_attribute("aria-label", re.compile(text), timeout=timeout)

    def expect_squiggles(self, count, within=None):
        expect((within or self.editor).locator(".squiggly-warning")).to_have_count(count)

    def choose_action(self, title, within=None):
        """Chooses from the fix menu of the only squiggle."""
        self.expect_squiggles(1, within)
        squiggle = (within or self.editor).locator(".squiggly-warning")
        light_bulb = (within or self.editor).locator(LIGHT_BULB).locator("visible=true")
        centre = get_centre(squiggle)
        # Each move of the cursor starts an automatic request, which cancels any other. The light bulb is its result.
        self.page.mouse.click(*centre)
        self.page.keyboard.press("End")
        expect(light_bulb).to_have_count(0)
        self.page.mouse.click(*centre)
        if not self.page.locator(".scm-editor .monaco-editor.focused").count():  # That box has no light bulb.
            expect(light_bulb).not_to_have_count(0)
        self.page.keyboard.press("Control+.")
        row = self.page.locator(".action-widget .monaco-list-row", has_text=title)
        # An overlay covers the menu until the mouse moves.
        row.hover(force=True)
        row.click()

    def apply_fix(self, word, sentence, within=None):
        self.choose_action(f'Change to "{word}"', within)
        expect((within or self.editor).locator(".view-line", has_text=sentence)).to_be_visible()
        self.expect_squiggles(0, within)


@pytest.fixture(scope="module")
def vsix(find_program):
    subprocess.run([find_program("npm"), "--prefix", CLIENT, "run", "package"], check=True)
    return CLIENT / "meant.vsix"


@pytest.fixture(scope="module")
def machine(tmp_path_factory, find_program, vsix):
    machine = Machine(tmp_path_factory.mktemp("vscode"), find_program)
    machine.install_extension(vsix)
    return machine


@pytest.fixture(scope="module")
def address(machine):
    log = machine.root / "code-server.log"
    command = [*machine.code_server, "--disable-telemetry", "--disable-update-check"]
    with log.open("w") as out:
        server = subprocess.Popen(command, env=machine.env, stdout=out, stderr=out, start_new_session=True)
    try:
        yield wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.fixture(scope="module")
def window(machine, address, find_program):
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_program("chromium"), args=[offline])
        page = browser.new_page(viewport={"width": 1100, "height": 750}, reduced_motion="reduce")
        page.set_default_timeout(TIMEOUT_MS)
        expect.set_options(timeout=TIMEOUT_MS)
        page.goto(f"{address}/?folder={machine.project}", timeout=INSTALL_TIMEOUT_MS)
        window = Window(page)
        window.expect_status("has no server")
        yield window


@pytest.fixture(autouse=True)
def final_screenshot(request, machine, window):
    yield
    path = machine.root / f"{request.node.name}.png"
    window.page.screenshot(path=path)
    print("The window, as the test left it:", path)


@pytest.fixture(scope="module")
def installed(machine, window):
    """The first-run install, with uv."""
    machine.install_uv_wrapper()
    window.accept_install()
    window.expect_status("is checking", INSTALL_TIMEOUT_MS)
    window.start_language_extensions()


@pytest.fixture(scope="module")
def trusted(window, installed):
    window.run("Workspaces: Manage Workspace Trust")
    trust = window.page.locator(".workspace-trust-editor")
    trust.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
    expect(window.page.locator('[id^="status.workspaceTrust"]')).to_have_count(0)
    window.page.locator(".monaco-modal-editor-block .codicon-close").first.click()
    expect(trust).to_be_hidden()


def test_without_uv_or_python_it_says_what_to_install(machine, window):
    expect(window.find_notification("Meant needs uv, or Python 3.11 to 3.")).to_be_visible()
    machine.install_uv_wrapper()
    window.click_notification("Meant needs uv", "Try Again")
    expect(window.find_notification("with uv? This downloads")).to_be_visible()


def test_a_failed_install_says_so_and_leaves_nothing(machine, window):
    machine.install_uv_wrapper(after='[ "$1" = venv ]')
    window.accept_install()
    expect(window.find_notification("could not be installed")).to_be_visible(timeout=INSTALL_TIMEOUT_MS)
    assert not machine.list_environments()


def test_a_system_with_no_onnx_runtime_is_told_so(machine, window):
    machine.install_uv_wrapper(
        before='[ "$1" = venv ] || set -- "$@" --python-platform x86_64-unknown-linux-musl'
    )
    window.accept_install()
    expect(window.find_notification("which has no build for this system")).to_be_visible(
        timeout=INSTALL_TIMEOUT_MS
    )


def test_an_interrupted_install_does_not_count(machine, window):
    # The worst moment: every file is in place, and then the extension is killed.
    machine.install_uv_wrapper(after='[ "$1" = venv ] || kill -9 $PPID')
    window.accept_install()
    wait_until(machine.list_environments)
    # VS Code starts the extension again by itself.
    expect(window.find_notification("Meant needs its server")).to_be_visible(timeout=INSTALL_TIMEOUT_MS)
    assert list(machine.storage.glob("*/bin/meant"))


def test_after_the_install_a_wrong_word_is_fixed(window, installed):
    window.open("roof.txt")
    window.apply_fix("There", "There is a boy on the roof.")


def test_an_added_word_clears(machine, window, installed):
    window.open("jargon.md")
    window.choose_action("""Add "recieve" to the project's words""")
    window.expect_squiggles(0)
    words = machine.project / ".meant-words.txt"
    assert words.read_text().split() == ["recieve"]
    words.unlink()
    window.expect_squiggles(1)


def test_an_untitled_buffer(window, installed):
    window.run("File: New Untitled Text File")
    expect(window.editor.locator(".tab.active")).to_contain_text("Untitled")
    window.page.keyboard.insert_text("We recieve the data.")
    window.apply_fix("receive", "We receive the data.")


def test_an_untitled_buffer_keeps_what_is_ignored_when_its_language_changes(window, installed):
    window.run("File: New Untitled Text File")
    expect(window.editor.locator(".tab.active")).to_contain_text("Untitled")
    window.page.keyboard.insert_text("We recieve the data.\n")
    window.choose_action('Ignore "recieve" in this file')
    window.expect_squiggles(0)
    window.run("Change Language Mode")
    window.page.locator(".quick-input-box input").fill("Markdown")
    window.page.locator(".quick-input-list .monaco-list-row", has_text="(markdown)").first.click()
    expect(window.page.locator('[id="status.editor.mode"]')).to_contain_text("Markdown")
    window.editor.locator(".view-lines").click()
    window.page.keyboard.press("Control+End")
    window.page.keyboard.insert_text("It is a seperate step.")
    window.apply_fix("separate", "It is a separate step.")


def test_what_is_ignored_follows_a_renamed_file(machine, window, installed):
    window.open("ignored.md")
    window.choose_action('Ignore "obvous" in this file')
    window.expect_squiggles(0)
    window.close_editor()
    window.rename("ignored.md", "renamed.md")
    wait_until(lambda: '"renamed.md"' in (machine.project / ".meant-ignore").read_text())
    write_file(machine.project / "renamed.md", "It is an obvous plan. It is a seperate step.\n")
    window.open("renamed.md")
    expect(window.editor.locator(".view-lines")).to_contain_text("seperate")
    window.apply_fix("separate", "It is a separate step.")


def test_the_hover_explains_the_finding(window, installed):
    window.open("toggle.txt")
    window.expect_squiggles(1)
    window.page.mouse.move(*get_centre(window.editor.locator(".squiggly-warning")))
    expect(window.editor.locator(".monaco-hover", has_text="The chance that you meant each")).to_be_visible()


def test_a_notebook_cell(window, installed):
    window.open("cells.ipynb")
    window.apply_fix("receive", "# We receive the data.", window.page.locator(".notebookOverlay"))


def test_a_setting_applies_at_once_and_so_does_its_removal(window, installed):
    window.open("colour.txt")
    window.configure({"meant.dialect": "en-US", "meant.severity": {"dialect": "warning"}})
    window.expect_squiggles(1)
    window.configure({})
    window.expect_squiggles(0)


@pytest.fixture
def fix_on_save(machine, window):
    def set_fix_on_save(state, value):
        window.run(f"Meant: Turn Fix on Save {state}")
        settings = machine.root / "data/User/settings.json"
        wait_until(lambda: settings.read_text().count(f'"source.fixAll.meant": "{value}"') == 2)

    set_fix_on_save("On", "explicit")
    yield
    set_fix_on_save("Off", "never")


def test_fixing_on_save(machine, window, installed, fix_on_save):
    window.open("saved.txt")
    window.expect_squiggles(1)
    window.page.keyboard.press("Control+s")
    wait_until(lambda: (machine.project / "saved.txt").read_text() == "We receive the data.\n")


def test_an_auto_save_keeps_the_open_sentence_quiet_and_says_that_it_fixes_nothing(
    machine, window, installed
):
    # A general `source.fixAll` turns Meant's fixes on too.
    user_settings = machine.root / "data/User/settings.json"
    general = {"files.autoSave": "afterDelay", "editor.codeActionsOnSave": {"source.fixAll": "explicit"}}
    user_settings.write_text(json.dumps(SETTINGS | general))
    window.reload()
    window.expect_status("is checking")
    window.open("draft.txt")
    window.editor.locator(".view-lines").click()
    draft = machine.project / "draft.txt"
    window.page.keyboard.insert_text("We recieve it. We will read the")
    window.expect_squiggles(1)
    window.page.keyboard.type(" appen")
    wait_until(lambda: draft.read_text().endswith("appen"))
    expect(window.find_notification("only when you save by hand")).to_be_visible()
    window.expect_squiggles(1)
    window.page.keyboard.press("Control+s")
    wait_until(lambda: "receive" in draft.read_text())
    expect(window.filter_problems("**/draft.txt")).to_have_text([re.compile("appen")])
    window.run("View: Toggle Panel Visibility")
    window.run("Meant: Turn Fix on Save Off")
    wait_until(lambda: user_settings.read_text().count('"source.fixAll.meant": "never"') == 2)
    user_settings.write_text(json.dumps(SETTINGS))
    window.reload()
    window.expect_status("is checking")
    window.start_language_extensions()


def test_turning_checking_off_and_on(window, installed):
    window.open("toggle.txt")
    window.expect_squiggles(1)
    window.run("Meant: Turn Checking Off")
    window.expect_status("is off")
    window.expect_squiggles(0)
    window.status.click()
    window.expect_squiggles(1)


def test_checking_the_whole_workspace(window, installed):
    window.status.click()
    window.page.locator(".quick-input-list .monaco-list-row", has_text="Check the Whole Workspace").click()
    expect(window.filter_problems("unopened.md")).to_contain_text(['Did you mean "definitely"'])
    window.run("View: Toggle Panel Visibility")


def test_the_problems_stay_and_follow_the_files(machine, window, installed):
    window.run("Meant: Check the Whole Workspace")
    rows = window.filter_problems("**/list*/**")
    expect(rows).to_have_count(3)
    for word, name in (("occurence", "first.md"), ("begining", "second.md"), ("enviroment", "third.md")):
        rows.filter(has_text=word).click()
        expect(window.editor.locator(".tab.active")).to_contain_text(name)
        window.expect_squiggles(1)
    window.close_editor()
    write_file(machine.project / "list/fourth.md", "It is a fourth arguement.\n")
    expect(rows).to_have_count(4)

    write_file(machine.project / "list/first.md", "It is the first occurrence.\n")
    expect(rows).to_have_count(3)
    words = machine.project / ".meant-words.txt"
    write_file(words, "begining\n")
    expect(rows).to_have_count(2)
    words.unlink()
    expect(rows).to_have_count(3)

    window.rename("list", "listed")
    expect(window.page.locator(".markers-panel .monaco-list-row", has_text="listed")).to_have_count(3)
    expect(rows).to_have_count(3)
    window.run("Notifications: Clear All Notifications")
    window.run("Meant: Restart the Server")
    expect(window.find_notification("files checked")).to_be_visible()
    expect(rows).to_have_count(3)
    window.select_in_explorer("listed")
    window.page.keyboard.press("Delete")
    expect(rows).to_have_count(0)
    window.run("View: Toggle Panel Visibility")


def test_a_wrong_path_is_reported_and_another_can_be_picked(machine, window, installed):
    trace = install_traced_server(machine.root / "picked/meant")
    window.configure({"meant.path": "~/nowhere/meant"})
    window.click_notification(f"was not found: {machine.root}/nowhere/meant", "Choose an Executable")
    expect(window.page.locator(".quick-input-list .monaco-list-row", has_text="picked")).to_be_visible()
    window.page.locator(".quick-input-box input").fill(str(machine.root / "picked/meant"))
    expect(window.page.locator(".quick-input-list .monaco-list-row", has_text="meant")).to_be_visible()
    window.page.keyboard.press("Enter")
    wait_until(trace.exists)
    window.expect_status("is checking")
    window.configure({})
    window.expect_status("is checking")


def test_a_server_on_path_comes_first_unless_it_lacks_a_pack(machine, window, installed, pack_paths):
    trace = install_traced_server(machine.bin / "meant")
    window.run("Meant: Restart the Server")
    wait_until(trace.exists)
    window.open("german.txt")
    window.expect_squiggles(1)
    assert "lsp" not in trace.read_text()

    install_traced_server(machine.bin / "meant", pack_paths)
    window.run("Meant: Restart the Server")
    wait_until(lambda: "lsp" in trace.read_text())
    window.expect_status("is checking")
    (machine.bin / "meant").unlink()


def test_a_missing_pack_is_reported(machine, window, installed):
    window.open("german.txt")
    window.configure({"meant.path": str(install_traced_server(machine.root / "plain/meant").with_suffix(""))})
    expect(window.find_notification("The German text in german.txt is not checked")).to_be_visible()
    window.run("Notifications: Clear All Notifications")
    window.configure({})
    window.expect_squiggles(1)


def test_only_a_trusted_workspace_chooses_the_executable(machine, window, installed, request):
    # Nor may it supply the program for a relative path in the user's own settings.
    window.configure({"meant.path": "tools/meant", "meant.enable": False})
    window.expect_status("is off")
    window.configure({"meant.path": "tools/meant"})
    window.expect_status("is checking")
    assert not machine.trace.exists()

    window.configure({"meant.enable": False})
    window.expect_status("is off")
    window.configure({})
    window.expect_status("is checking")
    request.getfixturevalue("trusted")
    wait_until(machine.trace.exists)


def test_fixing_a_notebook_on_save(machine, window, trusted, fix_on_save):
    # VS Code runs a notebook's actions on save only in a trusted workspace.
    window.open("saved.ipynb")
    window.expect_squiggles(1, window.page.locator(".notebookOverlay:visible"))
    window.page.keyboard.press("Control+s")
    wait_until(lambda: "We receive the data." in (machine.project / "saved.ipynb").read_text())


def test_the_commit_message_box(window, trusted):
    window.page.get_by_role("tab", name="Source Control").click()
    box = window.page.locator(".scm-editor")
    box.click()
    window.page.keyboard.insert_text("We recieve the data.")
    window.apply_fix("receive", "We receive the data.", box)


def test_what_is_ignored_in_one_commit_message_is_flagged_in_the_next(machine, window, trusted):
    window.run("Source Control: Focus on Changes View")
    box = window.page.locator(".scm-editor")
    box.click()
    window.page.keyboard.press("Control+a")
    window.page.keyboard.insert_text("It is a seperate step.")
    window.choose_action('Ignore "seperate" in this file', box)
    window.expect_squiggles(0, box)
    machine.git("add", "roof.txt")
    window.run("Git: Refresh")
    expect(window.page.locator(".scm-view").first).to_contain_text("Staged Changes")
    box.click()
    window.page.keyboard.press("Control+Enter")
    expect(box).not_to_contain_text("seperate")
    box.click()
    window.page.keyboard.insert_text("It is another seperate step.")
    window.expect_squiggles(1, box)


def test_a_notebooks_diff_lists_only_the_new_sides_typos(machine, window, trusted):
    machine.git("add", "diffed.ipynb")
    machine.git("commit", "--message", "Add a notebook", "diffed.ipynb")
    write_file(
        machine.project / "diffed.ipynb", make_notebook("# It is an obvous step.", "# We recieve the data.")
    )
    window.run("Source Control: Focus on Changes View")
    window.run("Git: Refresh")
    window.page.locator(".scm-view").get_by_role(
        "treeitem", name=re.compile("diffed.ipynb.*Modified")
    ).click()
    expect(window.page.locator(".notebook-text-diff-editor")).to_contain_text("seperate")
    window.expect_squiggles(1, window.page.locator(".notebook-text-diff-editor"))
    rows = window.filter_problems("**/diffed.ipynb")
    expect(rows).to_have_text([re.compile("obvous"), re.compile("recieve")])
    window.run("View: Toggle Panel Visibility")


def test_a_notebooks_problems_go_with_its_last_tab_and_return_with_the_next(machine, window, trusted):
    # The workspace check would list the closed file.
    window.reload()
    window.expect_status("is checking")
    rows = window.filter_problems("**/lingering.ipynb")
    path = machine.project / "lingering.ipynb"
    write_file(path, make_notebook("# It is a step."))
    machine.git("add", path.name)
    machine.git("commit", "--message", "Add another notebook", path.name)
    write_file(path, make_notebook("# It is an obvous step."))
    window.open(path.name)
    expect(rows).to_have_count(1)
    window.run("Source Control: Focus on Changes View")
    window.run("Git: Refresh")
    scm_view = window.page.locator(".scm-view")
    scm_view.get_by_role("treeitem", name=re.compile("lingering.ipynb.*Modified")).click()
    expect(window.page.locator(".notebook-text-diff-editor:visible")).to_contain_text("obvous")
    tabs = window.editor.locator(".tab", has_text=path.name)
    for count in range(tabs.count(), 0, -1):
        tabs.first.click(button="middle")
        expect(tabs).to_have_count(count - 1)
    expect(rows).to_have_count(0)
    window.open(path.name)
    expect(rows).to_have_count(1)
    tabs.click(button="middle")
    expect(rows).to_have_count(0)


def test_a_finished_commit_message_leaves_the_problems(machine, window, trusted):
    rows = window.filter_problems("**/COMMIT_EDITMSG")
    machine.git("add", "toggle.txt")
    window.run("Source Control: Focus on Changes View")
    window.run("Git: Refresh")
    expect(window.page.locator(".scm-view").first).to_contain_text("Staged Changes")
    window.page.locator(".scm-editor").click()
    window.page.keyboard.press("Control+a")
    window.page.keyboard.press("Delete")
    window.page.keyboard.press("Control+Enter")
    expect(window.editor.locator(".tab.active")).to_contain_text("COMMIT_EDITMSG")
    window.editor.locator(".view-line").first.click()
    window.page.keyboard.insert_text("Keep the seperate lists")
    expect(rows).to_have_count(1)
    window.page.keyboard.press("Control+s")
    expect(window.editor.locator(".tab.active.dirty")).to_have_count(0)
    window.editor.get_by_role("button", name="Commit", exact=True).first.click()
    expect(window.editor.locator(".tab", has_text="COMMIT_EDITMSG")).to_have_count(0)
    expect(rows).to_have_count(0)
    window.run("View: Toggle Panel Visibility")


def test_an_upgrade_installs_its_new_wheel_with_python_alone(machine, window, installed, vsix):
    old = {record.parent for record in machine.storage.glob("*/wheel.sha256")}
    (machine.project / ".vscode/settings.json").unlink()
    (machine.bin / "uv").unlink()
    (machine.bin / "python3").symlink_to(PYTHON)
    machine.install_extension(build_upgraded_vsix(vsix, machine.root / "upgraded.vsix"))
    window.reload()
    window.click_notification(
        "a fresh copy of its server. Install it in a private environment with Python?", "Install"
    )
    expect(window.find_notification("Installing Meant")).to_be_visible()
    window.expect_status("is checking", INSTALL_TIMEOUT_MS)
    window.open("toggle.txt")
    window.expect_squiggles(1)
    assert list(machine.storage.glob("*/lib/*/site-packages/meant/upgraded.txt"))
    assert old
    assert not old & machine.list_environments()


def test_the_server_logged_no_traceback(machine, installed):
    output = "".join(log.read_text() for log in machine.root.glob("data/logs/**/Meant.log"))
    assert "from the private environment" in output
    assert not re.findall(r"(?i).*traceback.*", output)


def build_upgraded_vsix(vsix, path):
    """A later extension, whose wheel has the same version but one file more."""
    version = json.loads((CLIENT / "package.json").read_text())["version"]
    with zipfile.ZipFile(vsix) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if re.search(r"/meant-\d.*\.whl$", name):
                buffer = io.BytesIO(data)
                with zipfile.ZipFile(buffer, "a") as wheel:
                    wheel.writestr("meant/upgraded.txt", "")
                data = buffer.getvalue()
            elif name.endswith(("package.json", ".vsixmanifest")):
                data = data.replace(f'"{version}"'.encode(), b'"999.0.0"')
            new.writestr(name, data)
    return path
