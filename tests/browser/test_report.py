"""The page that `analyse --format html` writes."""

from driver import MARKUP
from playwright.sync_api import expect

GAMES = f"""[White "{MARKUP}"]\n1. f3 e5 2. g4 {{ [%clk 0:00:41] {MARKUP} }} *

[White "Ann"]\n[Black "Ben"]\n[Event "Club"]\n[Date "2001.02.03"]\n[Result "1-0"]
1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Wrong"]\n1. e5 *"""


def test_the_report_stands_alone_and_text_stays_text(read_report):
    reader = read_report(GAMES)
    expect(reader["#bottom"]).to_have_text(MARKUP)
    reader.press("End")
    expect(reader["#note .words"]).to_have_text(MARKUP)
    expect(reader.note).to_contain_text("0:41 left Allows mate in 1")
    expect(reader[".graph circle[data-mark='??']"].last).to_be_visible()
    expect(reader.arrow("red", "d8h4")).to_have_count(1)
    reader["#note .refutation .move"].click()
    reader.sees("h4", "black queen")


def test_it_lists_its_games_tells_of_failures_and_keeps_its_place(read_report):
    reader = read_report(GAMES)
    expect(reader["#failed"]).to_have_text("1 of 3 could not be analysed.")
    reader["#failed"].click()
    expect(reader["#finding"]).to_contain_text("1. e5 is illegal")
    row = reader["#games .row"].nth(1)
    expect(row).to_have_text("Ann – Ben1-0Club · 2001.02.03")
    row.click()
    reader.press("ArrowRight")
    expect(reader.current).to_have_text("e4")
    reader.moves.nth(4).click()
    reader.press("j")
    reader.page.reload()
    expect(reader.current).to_have_text("Nf6??")
    expect(reader["#bottom"]).to_have_text("Ann")


def test_a_players_summary_leads_to_the_deciding_moment(read_report):
    reader = read_report(GAMES, "--player", "Ben")
    expect(reader["#games .row"]).to_have_count(3)
    reader["#summary .moment"].filter(has_text="Nf6").click()
    expect(reader.current).to_have_text("Nf6??")


def test_a_position_shows_its_line(read_report):
    reader = read_report("7k/8/5K2/8/8/8/8/6R1 w - - bm Kf7;")
    expect(reader["#finding"]).to_contain_text("#2 at depth")
    expect(reader.moves).to_have_text(["Kf7", "Kh7", "Rh1#"])
