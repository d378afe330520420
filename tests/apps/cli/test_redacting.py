from tests.support.command import run, run_json


def test_placeholders_are_consistent_for_each_participant(tmp_path):
    (path := tmp_path / "chat.csv").write_text("Participant;Text\na;I saw Priya.\nb;I saw Tom.\na;Tom, not priya\nb;\n")
    rows = run_json("redact", path)
    assert rows[0] == {"Participant": "a", "redacted": "I saw [Person 1]."}
    assert [row["redacted"] for row in rows[1:]] == ["I saw [Person 1].", "[Person 2], not [Person 1]", ""]


def test_a_file_with_no_participants_is_one_conversation(tmp_path):
    (path := tmp_path / "chat.csv").write_text("text,redacted\nI saw Priya.,no\nI saw Tom.,no\n")
    assert run("redact", path, "--with-original").stdout == (
        "text,input_redacted,redacted\nI saw Priya.,no,I saw [Person 1].\nI saw Tom.,no,I saw [Person 2].\n"
    )


def test_the_original_is_left_out_and_no_cell_or_heading_is_a_formula(tmp_path):
    (path := tmp_path / "chat.csv").write_bytes(b'=day,said\n-2,"=T(""hi"") Priya"\n+1,"so\r=1+1"\n3,\'- one\n')
    printed = run("redact", path, "--column", "text=said")
    assert printed.stdout.startswith("""'=day,redacted\n-2,"'=T(""hi"") [Person 1]"\n'+1,"so""")
    assert printed.stdout.endswith("=1+1\"\n3,'- one\n") and "not redacted: =day." in printed.stderr


def test_a_model_adds_only_names_that_occur_and_reads_all_of_a_long_text(tmp_path, model):
    def names(asked):
        found = ["Zuzu", "my mom", "Nobody Here"] if "zuzu" in asked.body["messages"][-1]["content"] else []
        return {"people": found, "places": [], "organizations": []}

    model.script.answers["Names"] = names
    filler = "so it goes " * 3000
    (path := tmp_path / "chat.csv").write_text(f"text\n{filler}only zuzu or my mom {filler}end\n")
    (row,) = run_json("redact", path, "--model", "scripted", "--base-url", model.url)
    assert row["redacted"] == f"{filler}only [Person 1] or my mom {filler}end"


def test_a_model_that_fails_leaves_no_output(tmp_path, model):
    model.script.down = True
    (path := tmp_path / "chat.csv").write_text("text\nHello\n")
    assert run("redact", path, "--model", "scripted", "--base-url", model.url, status=1).stdout == ""
