"""Real Neovim, set up by the README's own snippet, against the installed `meant` command."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

HERE = Path(__file__).parent
README = HERE.parents[1] / "README.md"


@pytest.fixture
def neovim(find_program, tmp_path):
    """Opens a file of a new project and runs Lua that uses the functions of neovim.lua."""
    [snippet] = re.findall(r"^```lua\n(.*?)^```", README.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    home, project = tmp_path / "home", tmp_path / "my project"
    home.mkdir()
    (project / ".git").mkdir(parents=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {
        "HOME": str(home),
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    }

    def run(name, text, steps):
        (project / name).write_bytes(text.encode())
        script = tmp_path / "script.lua"
        script.write_text(f"{snippet}\n{(HERE / 'neovim.lua').read_text()}\nopen({name!r})\n{steps}", "utf-8")
        command = [find_program("nvim"), "--clean", "-n", "--headless", "-l", script]
        result = subprocess.run(command, cwd=project, env=environment, capture_output=True, timeout=300)
        assert result.returncode == 0, result.stderr.decode()

    run.project = project
    return run


@pytest.mark.parametrize("before", ["", "Page one.\n\f\nCafé 🙂. "])
def test_the_squiggle_and_its_fix(neovim, before):
    steps = """
        expect_flagged({ "Three" })
        choose_action("Three", 'Change to "There"')
        expect_flagged({})
        vim.cmd.write()
    """
    neovim("note.txt", f"{before}Three is a boy on the roof.\n", steps)
    assert (neovim.project / "note.txt").read_bytes().decode() == f"{before}There is a boy on the roof.\n"


def test_an_added_word_stays_added_after_a_restart(neovim):
    text = "The quuxifier is ready to ship.\n\nWe will recieve it today.\n"
    steps = """
        expect_flagged({ "quuxifier", "recieve" })
        choose_action("quuxifier", [[Add "quuxifier" to the project's words]])
        expect_flagged({ "recieve" })
    """
    neovim("note.md", text, steps)
    assert (neovim.project / ".meant-words.txt").read_text() == "quuxifier\n"
    neovim("note.md", text, 'expect_flagged({ "recieve" })')


def test_a_sentence_that_is_being_typed_draws_no_warning_until_it_is_saved(neovim):
    steps = """
        expect_flagged({ "recieve" })
        for key in ("It was a difficult appen"):gmatch(".") do
          local row = vim.api.nvim_buf_line_count(0) - 1
          vim.api.nvim_buf_set_text(0, row, -1, row, -1, { key })
          wait_for_server()
          assert(vim.deep_equal(get_flagged_words(), { "recieve" }), vim.inspect(get_flagged_words()))
        end
        vim.cmd.write()
        assert(vim.wait(60000, function() return vim.list_contains(get_flagged_words(), "appen") end, 50))
    """
    neovim("note.md", "We recieve mail.\n\n\n", steps)


TYPO = "We will recieve it today."


def test_k_explains_a_squiggle_in_prose_and_is_unchanged_elsewhere(neovim):
    for name, text in {
        "a.sh": f"# {TYPO}\n",
        "a.lua": f"-- {TYPO}\n",
        "a.vim": "set list\n",
        "b.txt": TYPO,
    }.items():
        (neovim.project / name).write_text(text)
    steps = """
        expect_flagged({ "recieve" })
        wait_for_server()
        assert(press_K("recieve"):find("receive"))
        for _, name in ipairs({ "a.sh", "a.lua", "a.vim" }) do
          open(name)
          wait_for_server()
          assert(has_default_K(), name)
        end
        open("b.txt")
        expect_flagged({ "recieve" })
        assert(press_K("recieve"):find("receive"))
        open("a.sh")
        assert(has_default_K())
    """
    neovim("note.md", TYPO, steps)


def test_k_is_unchanged_in_code_that_was_open_before_the_server_started(neovim):
    (neovim.project / "note.md").write_text(TYPO)
    steps = """
        open("note.md")
        expect_flagged({ "recieve" })
        wait_for_server()
        open("a.sh")
        assert(has_default_K())
        local message
        vim.lsp.handlers["window/showMessage"] = function(_, params) message = params.message end
        expect_flagged({ "recieve" })
        choose_action("recieve", 'Say why "recieve" is flagged')
        assert(vim.wait(60000, function() return message ~= nil end, 50) and message:find("receive: "))
    """
    neovim("a.sh", f"# {TYPO}\n", steps)


def test_k_explains_a_squiggle_in_a_context_file(neovim):
    steps = """
        assert(vim.bo.filetype == "context")
        expect_flagged({ "recieve" })
        wait_for_server()
        assert(press_K("recieve"):find("receive"))
    """
    neovim("paper.mkiv", TYPO, steps)


def test_omnifunc_is_unchanged(neovim):
    steps = """
        expect_flagged({ "recieve" })
        local defaults = { ["a.css"] = "csscomplete", ["a.html"] = "htmlcomplete", ["a.sql"] = "sqlcomplete" }
        for name, default in pairs(defaults) do
          open(name)
          wait_for_server()
          assert(vim.bo.omnifunc:find(default), vim.bo.omnifunc)
        end
    """
    neovim("note.md", TYPO, steps)


def test_completion_is_registered_once_it_is_turned_on(neovim):
    (neovim.project / "meant.toml").write_text("completion = true")
    neovim(
        "note.md", TYPO, 'expect_flagged({ "recieve" }) assert(vim.bo.omnifunc == "v:lua.vim.lsp.omnifunc")'
    )


def test_help_and_other_read_only_buffers_get_no_squiggles(neovim):
    (neovim.project / "doc").mkdir()
    (neovim.project / "doc/roof.txt").write_text(f"*roof*\n\n{TYPO}\n")
    (neovim.project / "viewed.md").write_text(TYPO)
    steps = """
        expect_flagged({ "recieve" })
        vim.opt.runtimepath:append(".")
        vim.cmd.helptags("doc")
        for _, command in ipairs({ "help roof", "view viewed.md" }) do
          vim.cmd(command)
          assert(vim.fn.search("recieve", "cw") > 0)
          vim.wait(200)
          wait_for_server()
          assert(#get_flagged_words() == 0 and has_default_K(), command)
        end
    """
    neovim("note.md", TYPO, steps)


def test_an_unnamed_buffer_makes_no_stray_one_and_is_checked_once_it_has_a_name(neovim):
    steps = f"""
        expect_flagged({{ "recieve" }})
        vim.cmd.enew()
        vim.bo.filetype = "markdown"
        vim.api.nvim_buf_set_lines(0, 0, -1, false, {{ "{TYPO}" }})
        vim.wait(200)
        wait_for_server()
        assert(#vim.api.nvim_list_bufs() == 2)
        vim.cmd.write("named.md")
        vim.cmd.edit()
        expect_flagged({{ "recieve" }})
    """
    neovim("note.md", TYPO, steps)


def test_off_a_squiggle_the_menu_is_the_nearest_findings(neovim):
    steps = """
        expect_flagged({ "recieve", "definately", "seperate" })
        for _, title in ipairs(choose_action("is def", 'Change "definately" to "definitely"')) do
          assert(title:find("definately") or title:find("nearly certain"), title)
        end
        expect_flagged({ "recieve", "seperate" })
    """
    neovim("note.md", "We recieve mail, and it is definately a seperate matter.\n", steps)
