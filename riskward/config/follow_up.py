"""The words of follow-up: the statuses, and the headers of a worklist that comes back."""

from riskward.config.vocabulary import normalise_name

STATUSES = {
    "contacted": ("已联系", "联系", "已通知"),
    "booked": ("已预约", "预约"),
    "declined": ("已拒绝", "拒绝", "拒检"),
    "unreachable": ("联系不上", "无法联系", "未联系上"),
}
"""Each status with its Chinese words, the usual one first. A check code holds its place here."""

# The headers under which a returned worklist is stored. Its results stand under their outcomes.
RECORD = "(record_id)"
OUTCOME, STATUS, NOTE, NIGHT = MARK_HEADERS = ("(outcome)", "(status)", "(note)", "(night)")


def status_named(word: str) -> str | None:
    """Return the status that a word of either language stands for, if any."""
    typed = normalise_name(word).rstrip(".。")
    return next((name for name, words in STATUSES.items() if typed in (name, *words)), None)


def status_words(language: str) -> dict[str, str]:
    """Return how a worklist in this language writes each status."""
    return {name: words[0] if language == "zh" else name for name, words in STATUSES.items()}


def choices() -> str:
    """Return the statuses as an error lists them."""
    return ", ".join(f"{name} ({words[0]})" for name, words in STATUSES.items())
