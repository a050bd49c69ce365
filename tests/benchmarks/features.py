"""Every command, tool and hook, in groups. A group's steps follow one another, as a person's would."""

from tests.benchmarks.steps import Step, command, given, hook, tool

_REFUSED, _ANY_VERDICT = (1,), (0, 1)


def _declare_dependencies(trial):
    names = {word.lower() for passage in trial.passages for word in passage.words[:2] if word.isascii()}
    return (trial.owner.folder / "requirements.txt").write_text("\n".join(sorted(names)[:50]))


def _judge_the_export(trial):
    path = trial.owner.folder / trial.filled("SAVED")
    return path.write_text(path.read_text().replace('"needs": null', '"needs": []'))


READING = (
    tool("contents", "the titles", times=10),
    tool("contents", "of a book", book="BOOK"),
    tool("read", book="BOOK", pages="PAGE"),
    tool("view", book="PDF", page="PDF_PAGE", times=10),
    tool("quote", book="BOOK", text="QUOTATION"),
    tool("quote", "not in the book", book="BOOK", text="MISQUOTATION", times=20),
    command("list"),
    command("contents BOOK"),
    command("read BOOK --pages PAGE"),
    command("view PDF --page PDF_PAGE --output PNG"),
    command("quote BOOK QUOTATION", statuses=_ANY_VERDICT),
    command("note add BOOK QUOTATION Outdated --page PAGE"),
    command("note list"),
    command("note edit NOTE Current"),
    command("note export"),
    command("note remove NOTE"),
    command("activity list"),
    command("activity clear"),
)

BOOKS = (
    command("verify FILE --title Tides", statuses=_ANY_VERDICT),
    command("add FILE", times=3),
    tool("read", "a section", book="ADDED", section="1", times=10),
    command("edit ADDED --year 1999"),
    command("reread ADDED"),
    command("replace ADDED FILE"),
    command("remove ADDED"),
    command("remove ADDED --undo"),
    command("remove ADDED --purge"),
    command("add SCAN", "4 pages by OCR"),
    command("add FILE --expect-title 'Tidal Mills'", "refused", statuses=_REFUSED),
    command("job list"),
    command("job retry JOB", statuses=_REFUSED),
    command("job overrule JOB"),
    command("job dismiss JOB"),
    command("job resume"),
    command("job cancel --all"),
    command("add HANDBOOK --as-book --manual --title Handbook", "100 files"),
)

SHELVES = (
    command("shelf create Draft"),
    command("shelf rename Draft Trusted"),
    command("shelf describe Trusted Sound"),
    command("add FOLDER --shelf Trusted", "5 books of 41 pages"),
    command("shelf move Trusted ADDED 1"),
    command("shelf remove Trusted ADDED"),
    command("shelf add Trusted ADDED"),
    command("shelf list"),
    tool("search", "on a shelf", query="QUESTION", shelf="Trusted"),
    command("contract make --shelf Trusted"),
    command("contract check"),
    tool("search", "under a contract", query="QUESTION"),
    command("market publish SITE --shelf Trusted"),
    command("market drafts"),
    command("market approve --all"),
    command("market unpublish SITE"),
    command("shelf delete Trusted"),
    given("add FOLDER --shelf Team", by="teammate"),
    given("market publish SENT --shelf Team", by="teammate"),
    given("market approve --all", by="teammate"),
    command("market add SENT", "a team's site"),
    command("market shelves"),
    command("market subscribe team", "5 books"),
    command("market unsubscribe team"),
)

OFFERS = (
    given("market add SHOP"),
    tool("recommend", "an owned book", topic="TOPIC", books=["BOOK"], times=20),
    tool("recommend", "a listing", topic="TOPIC", books=["FREE"], times=5),
    command("offer list"),
    tool("accept_offer", "until it can be read", offer="OFFER", times=1),
    tool("decline_offer", offer="OFFER", times=2),
    command("offer accept OFFER"),
    command("offer decline OFFER"),
    command("market get FREE"),
    given("market get keeping-bees"),
    command("offer open OFFER --print"),
    command("add BOUGHT --offer OFFER"),
    command("notebook"),
)

MARKET = (
    command("market add FEED", "10,000 listings"),
    Step("changing the feed", lambda trial: trial.feed.stat().st_size, unit=None),
    command("market refresh", "all changed"),
    command("market catalogues"),
    command("market list"),
    command("market search TOPIC"),
    tool("scout", "with 10,000 listings", topic="TOPIC"),
    Step("declaring dependencies", _declare_dependencies, unit=None),
    command("suggest", "50 dependencies"),
    tool("report_gap", topic="TOPIC", times=50),
    command("gap report TOPIC"),
    command("gap list"),
    command("gap dismiss GAP"),
    command("gap reopen GAP"),
    command("gap merge GAP TWIN"),
    command("gap resolve GAP"),
    command("gap export SAVED"),
    given("gap report TOPIC", by="teammate"),
    given("gap export SENT", by="teammate"),
    command("gap import SENT"),
    command("add FILE", "with 50 gaps to review"),
    command("market remove CATALOGUE"),
)

AGENTS = (
    command("setup claude-code"),
    command("setup codex"),
    command("setup gemini"),
    command("setup cursor"),
    command("auto on --memory MEMORY", "1,000 files"),
    hook("session"),
    hook("prompt"),
    hook("prompt", "a megabyte pasted", prompt="PASTED", times=5),
    command("recall sample"),
    command("recall label DECISION 0.md"),
    command("recall export SAVED"),
    Step("judging the export", _judge_the_export, unit=None),
    command("recall import SAVED"),
    command("recall report"),
    command("recall replay"),
    command("recall use default"),
    command("recall clear"),
    command("audit grade TRANSCRIPT", "1,000 calls"),
    command("stats"),
    command("doctor", "with four clients", statuses=_ANY_VERDICT),
    command("auto off"),
    command("setup claude-code --undo"),
)

BACKUPS = (
    command("backup SAVED"),
    command("restore SAVED", by="teammate"),
    command("search QUESTION", "which builds the index after a restore", by="teammate"),
)
