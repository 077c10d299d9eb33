"""The words that exports use for a result, and for the lack of one."""

import unicodedata

POSITIVE = ("1", "true", "yes", "positive", "+", "阳性", "是")
NEGATIVE = ("0", "false", "no", "negative", "-", "阴性", "否")

# A column that is known to hold only yes and no takes any of these for them.
YES = (
    *("1", "y", "yes", "true", "pos", "positive", "present"),
    *("ja", "oui", "si", "sí", "sim", "是", "有", "阳性"),
)
NO = (
    *("0", "n", "no", "false", "neg", "negative", "absent"),
    *("nein", "non", "não", "否", "无", "阴性"),
)

# How programs spell an empty cell. These are blanks, where the next are worth a row of issues.
BLANK = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N")
MISSING = (
    *("?", "??", "???", ".", "/", "--", "---", "—", "na", "n/a", "n.a.", "nan", "null", "#n/a"),
    *("missing", "pending", "not done", "not tested", "not available", "not performed", "tbd"),
    *("awaited", "awaiting", "cancelled", "canceled", "refused", "declined"),
    *("haemolysed", "hemolyzed", "clotted", "qns", "溶血"),
    *("未查", "弃查", "未做", "未检", "未测", "拒查", "弃检", "待查", "待出", "待回报"),
)
# What a reader gives for a workbook's formula whose value was never computed.
UNSAVED_FORMULA = "(formula without a value: open the workbook and save it)"

# An id that says there is none. Taken as typed, it would merge strangers.
NO_KEY = sorted(
    spelled(word)
    for word in (*BLANK, "?", "-", "--", "#n/a", "unknown", "none", "无", "未知", "不详")
    for spelled in (str.lower, str.upper, str.capitalize)
)
# The first cell of a row that sums up others, as a pattern in lower case.
TOTALS = "(grand |sub)?totals?|合计|总计|小计"
# An id that a spreadsheet or a data frame has written as a float, such as 12.0.
FLOATED_ID = r"^(\d+)\.0+$"
# A test was done, and settled nothing.
UNDECIDED = (
    *("equivocal", "indeterminate", "inconclusive", "borderline", "invalid", "unknown"),
    *("±", "+-", "+/-", "可疑", "不确定", "灰区", "临界", "无效", "未知", "不详"),
)
GRADES = {
    **dict.fromkeys(("-", "neg", "negative", "阴性"), 0.0),
    **dict.fromkeys(("±", "+-", "+/-", "trace", "弱阳性"), 0.5),
    **dict.fromkeys(("pos", "positive", "阳性"), 1.0),
    **{spelling: float(n) for n in (1, 2, 3, 4) for spelling in ("+" * n, f"{n}+")},
}


# Words that say nothing of who somebody is, besides all of those above. A cell that has only such
# words and a few digits may be quoted. No word here is a usual name.
LABORATORY_WORDS = """
    male female other none normal abnormal high low never former current detected not nil nd
    sample samples specimen lost rejected insufficient repeat repeated fasting note see error
    lipaemic lipemic icteric diluted approx about ca weak weakly strongly in progress inf div ref
    value name num ab st rd th year years yr yrs day days
    mg kg ug µg μg ng pg dl ml fl ul µl μl mol mmol umol µmol μmol nmol pmol meq iu miu
    cm mm mmhg min bpm cells copies hpf
    万 千 男 女 岁 正常 异常 其他 轻度 中度 重度 乳糜 脂血 黄疸 复查
    空腹 标本 约 小于 大于 偏高 偏低
""".split()  # noqa: SIM905


def normalise_name(name: str) -> str:
    """Return the form in which names are compared: width, spacing and letter case do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).lower()
