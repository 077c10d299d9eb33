"""Why a column is private or no feature. Sites store and publish these, so the text is fixed."""

# A column that is private for one of these three may still turn out to be a key.
DATE, ID, SCATTERED = "a date", "an id", "text that few people share"
BIRTH_DATE, PERSONAL = "a birth date", "names, contact details or long ids"
PAIRS, ROW_NUMBER, IGNORED = "read as two columns", "a row number", "ignored"
OUTCOME, WITH_RESULTS = "an outcome", "came with the results"
BOOKKEEPING = "OMOP's bookkeeping"
NOT_IN_SETTINGS = "new: it has no line under [columns]"
