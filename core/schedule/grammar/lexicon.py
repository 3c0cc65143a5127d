"""Classes of word that tell a request's time from its subject. All are in their standard spelling."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("a an the my our your his her their its this that these those some any all another 's")
PRONOUNS = words("i im ive id ill me we us you he him she it they them there everyone someone")
PREPOSITIONS = words("to for about of on at in with from by re regarding via into off up out over back down")
CONJUNCTIONS = words("and but or so then because as if that when while since please thanks too again instead")
AUXILIARIES = words(
    "is are was were am be been do does did has have had will would can could should shall may might must "
    "isnt arent wasnt doesnt didnt wont cant"
)
QUESTION_WORDS = words("what whats how where who whom whose which why whether")
NEGATIONS = words("dont not never no stop neednt")
REPORTING = words("said says saying wrote writes typed type translate phrase sentence means mean example command")
FUNCTION_WORDS = DETERMINERS | PRONOUNS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | QUESTION_WORDS | NEGATIONS

MARKERS = words("to that about of for re regarding not")
"""These bring in the subject: "remind me *to* call", "a reminder *about* the rent"."""

STATING = words("is are was were due starts begins ends finishes expires opens closes leaves arrives lands")
"""A time after one of these is a fact about the subject: "the shop *closes* at 6"."""

CONDITIONS = words("when whenever once after before until unless while during upon if provided providing assuming")
CORRECTIONS = words("no not wait actually sorry rather or oops maybe")
EXCEPTIONS = words("except excluding unless until skip skipping")
HOMONYMS = words("sat sun wed mon mar may march august eve tomo min sec mo")
"""As they were typed: time words that are ordinary words or names as well."""

MONTHS = words("january february march april may june july august september october november december")
UNITS = words("seconds minute minutes hour hours day days week weeks fortnight month months year years weekend")
TIME_WORDS = words(
    "every everyday today tomorrow tonight yesterday pm oclock noon midnight "
    "monday tuesday wednesday thursday friday saturday sunday weekday weekdays"
)
"""Never part of a subject by accident, so one that no rule has read is a sign of a misreading."""
VAGUE_TIMES = words(
    "breakfast lunch dinner supper bedtime dinnertime teatime dawn dusk sunrise sunset sundown payday work school bed "
    "spring summer autumn fall winter weekend"
)
"""Times only after a word such as "at" or "before", and ones that differ from person to person."""
QUALIFIERS = (
    UNITS
    | EXCEPTIONS
    | words(
        "every next last past following previous other alternate early late mid half quarter or between through "
        "before after since ago ish times twice time timezone starting ending bimonthly semimonthly"
    )
)
"""Next to a time phrase, one of these probably changes its meaning."""

DESK_VERBS = words(
    """
    aggregate analyse analyze archive audit backup brief calculate compare compile compress compute crawl deploy digest
    download draft export fetch generate poll purge query rebuild recap recommend reindex research scrape snapshot
    suggest summarise summarize sync translate triage upload verify
    """
)
"""Work that is the assistant's whatever its object."""
ASSISTANT_VERBS = DESK_VERBS | words(
    """
    alert ask back build check clean clear collect copy create delete dump email empty find forward gather get give grab
    have import inform list log look mail message monitor notify ping post prepare print produce prune publish pull push
    quiz refresh report restart review roll rotate run scan search send share show sort sweep teach tell test text tidy
    track update write
    """
)
"""Work that the assistant might be told to do."""
PERSONAL_VERBS = words(
    """
    add apply attend bake be book bring brush buy call cancel change charge close come confirm cook do drink drive
    drop eat exercise feed file fill finish fix floss follow go hand invite join leave lock make meditate meet move open
    order pack pay phone pick plan play practice practise pray put read register renew reply return ring say see set
    sign sleep stand start stop stretch study submit switch take talk try turn use visit wake walk wash watch water wear
    weigh wish
    """
)
VERBS = ASSISTANT_VERBS | PERSONAL_VERBS

EVENTS = words(
    "anniversary appointment appointments birthday class concert conference deadline event events exam flight "
    "interview meeting meetings party wedding"
)
