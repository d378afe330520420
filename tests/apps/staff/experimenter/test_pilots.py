from streamlit.testing.v1 import AppTest
from typer.main import get_command

from apps import cli
from apps.staff.experimenter import pilots
from apps.staff.experimenter.context import ConsoleContext


def page(context):
    from apps.staff.experimenter import pilots

    pilots.show(context)


def test_the_form_gives_simulate_what_was_chosen(study, clock, monkeypatch):
    started = []
    monkeypatch.setattr(pilots, "_start", lambda study, people, options: started.append(options))
    app = AppTest.from_function(
        page, args=(ConsoleContext(study, None, clock, True, {}, {}, None),), default_timeout=60
    )
    fields = {each.label: each for each in app.run().number_input}
    fields["Simulated raters"].set_value(2)
    fields["Chance of coming to a visit"].set_value(0.6)
    fields["Size, in standard deviations"].set_value(-0.8)
    app.selectbox[0].select("srs_total")
    app.button[0].click().run()
    given = get_command(cli.app).commands["simulate"].make_context("simulate", ["x", "--participants=1", *started[0]])
    assert [given.params[name] for name in ("raters", "adherence", "dropout", "turns")] == [2, 0.6, 0, 6]
    assert list(given.params["effect"]) == ["srs_total=-0.8"]
