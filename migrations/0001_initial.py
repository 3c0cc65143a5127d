"""The first schema. The tables are frozen copies: the application's own may change, and these may not."""

from peewee import BigIntegerField, BlobField, BooleanField, Database, ForeignKeyField, IntegerField, Model, TextField
from playhouse.migrate import SchemaMigrator


class _Row(Model):
    id = TextField(primary_key=True)

    class Meta:
        legacy_table_names = False


class Key(_Row):
    owner = TextField(index=True)
    purpose = TextField()
    wrapped = BlobField()


class Person(_Row):
    name = BlobField()
    name_bucket = TextField(index=True)
    role = TextField(index=True)
    zone = TextField(null=True)
    delivery = TextField(null=True)
    agent = TextField(null=True)
    single_assistant = BooleanField()
    wants_voice = BooleanField()
    memory_paused = BooleanField()
    forgettings = IntegerField()
    trying = TextField(null=True)
    choices = BlobField(null=True)
    joined_at = BigIntegerField()
    key = ForeignKeyField(Key)


class Chat(_Row):
    channel = TextField()
    address = TextField()
    is_group = BooleanField()
    unreachable = BooleanField()
    opted_out = BooleanField()
    heard_at = BigIntegerField(null=True)

    class Meta:
        indexes = ((("channel", "address"), True),)


class Account(_Row):
    channel = TextField()
    external_id = TextField()
    other_id = TextField(index=True, null=True)
    zone = TextField(null=True)
    name = BlobField()
    person = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    chat = ForeignKeyField(Chat)
    standing = TextField()
    seen_at = BigIntegerField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("channel", "external_id"), True),)


class Activity(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    subject = TextField(index=True)
    content = BlobField()
    is_told = BooleanField()
    is_read = BooleanField()
    created_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Agent(_Row):
    name = BlobField()
    instructions = BlobField()
    model = TextField(null=True)
    tools = TextField(null=True)
    memory = BlobField(null=True)
    memory_draft = BlobField(null=True)
    memory_revision = IntegerField()
    key = ForeignKeyField(Key)


class Task(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE", null=True)
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    creator = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    number = IntegerField()
    kind = TextField()
    title = BlobField()
    timing = BlobField()
    state = TextField()
    next_at = BigIntegerField()
    source_ref = TextField(null=True)
    source_text = BlobField()
    edit_digest = TextField(null=True)
    changed_at = BigIntegerField()
    recipient = ForeignKeyField(Person, on_delete="CASCADE", null=True)
    delivery = TextField(null=True)
    insist_every = IntegerField(null=True)
    insist_times = IntegerField()
    insist_for = BigIntegerField(null=True)
    insist_at = BigIntegerField(index=True, null=True)
    insist_count = IntegerField()
    agent = ForeignKeyField(Agent, on_delete="SET NULL", null=True)
    catches_up = BooleanField()
    ledger_only = BooleanField()
    approved = TextField()
    key_refusals = IntegerField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("state", "next_at"), False), (("chat", "source_ref"), False))


class Connection(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    kind = TextField()
    name = BlobField()
    host = BlobField()
    access = BlobField()
    made_at = BigIntegerField()
    tried_at = BigIntegerField()
    read_at = BigIntegerField()
    problem = BlobField(null=True)
    failing_since = BigIntegerField(null=True)
    is_reported = BooleanField()
    mirrored = TextField(null=True)
    unreadable = BlobField()
    key = ForeignKeyField(Key)


class Anchor(_Row):
    task = ForeignKeyField(Task, on_delete="CASCADE", unique=True)
    connection = ForeignKeyField(Connection, on_delete="CASCADE")
    event = TextField()
    series = TextField()
    title = BlobField()
    starts_at = BigIntegerField()
    ends_at = BigIntegerField()
    is_all_day = BooleanField()
    lead = BlobField()
    stamp = BlobField()
    due_at = BigIntegerField()
    checked_at = BigIntegerField()
    is_lost = BooleanField()
    key = ForeignKeyField(Key)


class Behaviour(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    kind = TextField()
    label = BlobField()
    policy = TextField(null=True)
    until = BigIntegerField(null=True)
    accepted = IntegerField()
    dismissed = IntegerField()
    acted = IntegerField()
    undone = IntegerField()
    accepted_lately = IntegerField()
    dismissed_lately = IntegerField()
    key = ForeignKeyField(Key)


class Bookmark(_Row):
    channel = TextField(index=True)
    entry = BlobField()
    key = ForeignKeyField(Key)


class Capture(_Row):
    channel = TextField()
    lane = TextField()
    position = BigIntegerField()
    state = TextField()
    ready_at = BigIntegerField(null=True)
    claim = TextField(null=True)
    attempts = IntegerField()
    created_at = BigIntegerField()
    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, on_delete="CASCADE")
    thread = TextField()
    content = BlobField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = (
            (("lane", "state", "position"), False),
            (("channel", "ready_at"), False),
            (("state", "created_at"), False),
        )


class Card(_Row):
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    serial = IntegerField()
    person = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    shared = BooleanField()
    subject = TextField(null=True)
    content = BlobField(null=True)
    ref = TextField(null=True)
    superseded = BooleanField()
    passed = BooleanField()
    overtaken = BooleanField()
    prompted = BooleanField()
    is_menu = BooleanField()
    shown_at = BigIntegerField(index=True, null=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = (
            (("chat", "serial"), False),
            (("chat", "superseded", "serial"), False),
            (("subject", "superseded"), False),
        )


class Code(_Row):
    digest = TextField(unique=True)
    role = TextField()
    issuer = ForeignKeyField(Person, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, on_delete="CASCADE", null=True)
    expires_at = BigIntegerField(index=True)


class Consent(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    scope = TextField()
    answer = BooleanField(null=True)
    at = BigIntegerField()


class Decision(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    serial = IntegerField()
    summary = BlobField()
    at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Desk(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    mode = TextField()
    asks_first = BlobField()
    sees_meetings = BlobField()
    prepared = IntegerField()
    used = IntegerField()
    key = ForeignKeyField(Key)


class Project(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    number = IntegerField()
    parent = ForeignKeyField("self", on_delete="SET NULL", null=True)
    lead = TextField(null=True)
    sheet = BlobField()
    previous = BlobField(null=True)
    revision = IntegerField()
    is_general = BooleanField()
    is_imported = BooleanField()
    is_closed = BooleanField()
    is_archived = BooleanField()
    changed_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Goal(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    project = ForeignKeyField(Project, on_delete="CASCADE")
    number = IntegerField()
    aim = BlobField()
    state = TextField()
    deadline = BigIntegerField(null=True)
    warn_at = BigIntegerField(null=True)
    check_at = BigIntegerField(null=True)
    told_at = BigIntegerField(null=True)
    changed_at = BigIntegerField()
    key = ForeignKeyField(Key)


class Draft(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    project = ForeignKeyField(Project, on_delete="CASCADE", null=True)
    goal = ForeignKeyField(Goal, on_delete="CASCADE", null=True)
    kind = TextField()
    subject = TextField()
    version = TextField()
    state = TextField(index=True)
    title = BlobField()
    why = BlobField()
    content = BlobField(null=True)
    is_asked_for = BooleanField()
    told_of = BlobField()
    chat = TextField(null=True)
    starts = IntegerField()
    verdict = TextField(null=True)
    is_used = BooleanField()
    is_applied = BooleanField()
    snoozed_until = BigIntegerField(index=True, null=True)
    created_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class FollowedThread(_Row):
    next_at = BigIntegerField(index=True, null=True)
    goal = ForeignKeyField(Goal, on_delete="CASCADE", unique=True)
    thread = BlobField()
    problem = BlobField(null=True)
    failing_since = BigIntegerField(null=True)
    is_reported = BooleanField()
    key = ForeignKeyField(Key)


class Excerpt(_Row):
    thread = ForeignKeyField(FollowedThread, on_delete="CASCADE")
    sender = BlobField()
    text = BlobField()
    is_own = BooleanField()
    kept_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Exchange(_Row):
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    agent = TextField()
    person = ForeignKeyField(Person, on_delete="CASCADE")
    serial = IntegerField()
    messages = BlobField()
    material = BlobField(null=True)
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("chat", "thread", "serial"), False),)


class Grant(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")


class Handover(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE", unique=True)
    chat = ForeignKeyField(Chat, on_delete="CASCADE")
    thread = TextField()
    since = BigIntegerField()


class ImportedJob(_Row):
    task = ForeignKeyField(Task, on_delete="SET NULL", null=True)
    was_on = BooleanField()
    imported_at = BigIntegerField()


class Inbox(_Row):
    channel = TextField()
    lane = TextField()
    position = BigIntegerField()
    state = TextField()
    ready_at = BigIntegerField(null=True)
    claim = TextField(null=True)
    attempts = IntegerField()
    created_at = BigIntegerField()
    external_id = TextField(unique=True)
    payload = BlobField(null=True)
    author = TextField(null=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = (
            (("lane", "state", "position"), False),
            (("channel", "ready_at"), False),
            (("state", "created_at"), False),
        )


class Journal(_Row):
    inbox = ForeignKeyField(Inbox, on_delete="CASCADE", index=False)
    step = IntegerField()
    entry = BlobField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("inbox", "step"), True),)


class Lead(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    content = BlobField()
    hours = IntegerField()
    checks = IntegerField()
    seen = TextField(null=True)
    created_at = BigIntegerField()
    key = ForeignKeyField(Key)


class LearnedFact(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    content = BlobField()
    rival = BlobField(null=True)
    is_confirmed = BooleanField()
    count = IntegerField()
    seen_at = BigIntegerField()
    updated_at = BigIntegerField()
    expires_at = BigIntegerField(index=True, null=True)
    rival_until = BigIntegerField(index=True, null=True)
    key = ForeignKeyField(Key)


class Learner(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    health = TextField(null=True)
    tried_at = BigIntegerField(null=True)
    succeeded_at = BigIntegerField(null=True)
    failures = IntegerField()
    asked_in = TextField(null=True)
    key = ForeignKeyField(Key)


class Login(_Row):
    digest = TextField(unique=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    account = ForeignKeyField(Account, on_delete="CASCADE")
    is_session = BooleanField()
    expires_at = BigIntegerField(index=True)


class Watch(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE", null=True)
    chat = ForeignKeyField(Chat, on_delete="CASCADE")
    thread = TextField()
    creator = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    number = IntegerField()
    state = TextField()
    source = TextField()
    origin = TextField(index=True, null=True)
    title = BlobField()
    spec = BlobField()
    every = IntegerField()
    is_once = BooleanField()
    delivery = TextField(null=True)
    task = ForeignKeyField(Task, on_delete="SET NULL", null=True)
    expires_at = BigIntegerField()
    changed_at = BigIntegerField()
    check_at = BigIntegerField(null=True)
    checked_at = BigIntegerField(null=True)
    seen = BlobField(null=True)
    problem = BlobField(null=True)
    failing_since = BigIntegerField(null=True)
    failure_told = BooleanField()
    unsent = BlobField(null=True)
    calm_at = BigIntegerField()
    fired_at = BigIntegerField(null=True)
    fires = IntegerField()
    token = BlobField(null=True)
    token_digest = TextField(unique=True, null=True)
    key = ForeignKeyField(Key)


class Monitoring(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    behaviour = ForeignKeyField(Behaviour, on_delete="CASCADE")
    watch = ForeignKeyField(Watch, on_delete="CASCADE", null=True)
    content = BlobField()
    is_approved = BooleanField()
    key = ForeignKeyField(Key)


class Notebook(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    count = IntegerField()
    link = TextField()
    signature = TextField()


class Note(_Row):
    notebook = ForeignKeyField(Notebook, on_delete="CASCADE", index=False)
    number = IntegerField()
    previous = TextField()
    link = TextField()
    signature = TextField()
    content = BlobField(null=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("notebook", "number"), True),)


class Observation(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    source = TextField()
    content = BlobField(null=True)
    occasion = TextField()
    is_new = BooleanField()
    at = BigIntegerField()
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Occurrence(_Row):
    connection = ForeignKeyField(Connection, on_delete="CASCADE")
    person = ForeignKeyField(Person, on_delete="CASCADE", index=False)
    series = TextField()
    version = TextField()
    starts_at = BigIntegerField()
    ends_at = BigIntegerField()
    is_all_day = BooleanField()
    is_busy = BooleanField()
    details = BlobField()
    added_at = BigIntegerField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("person", "ends_at"), False),)


class Option(_Row):
    value = BlobField()
    key = ForeignKeyField(Key)


class Outbox(_Row):
    channel = TextField()
    lane = TextField()
    position = BigIntegerField()
    state = TextField()
    ready_at = BigIntegerField(null=True)
    claim = TextField(null=True)
    attempts = IntegerField()
    created_at = BigIntegerField()
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    content = BlobField(null=True)
    file = BlobField(null=True)
    refs = BlobField(null=True)
    card = ForeignKeyField(Card, on_delete="SET NULL", null=True, index=False)
    once = TextField(unique=True, null=True)
    series = TextField(null=True)
    due_at = BigIntegerField(null=True)
    recipient = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    author = ForeignKeyField(Person, on_delete="CASCADE", null=True)
    about = ForeignKeyField(Person, on_delete="CASCADE", null=True)
    tried = TextField()
    is_bulk = BooleanField()
    parts_sent = IntegerField()
    failures = IntegerField()
    problem = TextField(null=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = (
            (("lane", "state", "position"), False),
            (("channel", "ready_at"), False),
            (("state", "created_at"), False),
            (("chat", "state"), False),
            (("card", "state"), False),
            (("series", "state"), False),
            (("channel", "is_bulk", "ready_at"), False),
        )


class Passage(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE", index=False)
    agent = TextField(null=True)
    content = BlobField()
    kept_at = BigIntegerField()
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("person", "kept_at"), False),)


class ProjectFile(_Row):
    project = ForeignKeyField(Project, on_delete="CASCADE")
    name = BlobField()
    media_type = BlobField()
    caveat = BlobField()
    has_text = BooleanField()
    size = IntegerField()
    added_at = BigIntegerField()
    text = BlobField()
    data = BlobField()
    key = ForeignKeyField(Key)


class Proposal(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    request = BlobField()
    is_open = BooleanField()
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class RecallChoice(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    kept_for = IntegerField(null=True)
    provider = TextField(null=True)
    is_told = BooleanField()


class Recollection(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    strengths = BlobField()
    key = ForeignKeyField(Key)


class Rejection(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    content = BlobField()
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Routine(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    chat = ForeignKeyField(Chat, on_delete="CASCADE")
    thread = TextField()
    name = BlobField()
    phrase = BlobField()
    phrase_digest = TextField()
    steps = BlobField()
    secret_digest = TextField(unique=True, null=True)
    key = ForeignKeyField(Key)


class Run(_Row):
    channel = TextField()
    lane = TextField()
    position = BigIntegerField()
    state = TextField()
    ready_at = BigIntegerField(null=True)
    claim = TextField(null=True)
    attempts = IntegerField()
    created_at = BigIntegerField()
    person = ForeignKeyField(Person, on_delete="CASCADE", index=False, null=True)
    chat = ForeignKeyField(Chat, on_delete="CASCADE", index=False)
    thread = TextField()
    starter = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    serial = IntegerField()
    origin = TextField()
    trigger = TextField()
    once = TextField(unique=True, null=True)
    title = BlobField()
    runner = BlobField()
    steps = BlobField(null=True)
    material = BlobField(null=True)
    step = IntegerField()
    tries = IntegerField()
    working = BooleanField()
    has_failed = BooleanField()
    resume_at = BigIntegerField(null=True)
    acted = BooleanField()
    outcome = BlobField()
    is_excerpt = BooleanField()
    due_at = BigIntegerField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = (
            (("lane", "state", "position"), False),
            (("channel", "ready_at"), False),
            (("state", "created_at"), False),
            (("origin", "state"), False),
            (("person", "serial"), False),
            (("chat", "serial"), False),
        )


class Scrub(_Row):
    next_at = BigIntegerField(index=True, null=True)
    person = ForeignKeyField(Person, on_delete="CASCADE")
    pattern = BlobField()
    before = BigIntegerField()
    key = ForeignKeyField(Key)


class Shortcut(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    kind = TextField()
    name = BlobField()
    value = BlobField()
    undo = BlobField(null=True)
    undo_until = BigIntegerField(index=True, null=True)
    asked_at = BigIntegerField(null=True)
    changed_at = BigIntegerField()
    key = ForeignKeyField(Key)


class Skill(_Row):
    reviewer = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    reviewed_at = BigIntegerField()
    folder = BlobField()
    digest = TextField()
    manifest = BlobField()
    listing = BlobField(null=True)
    secrets = BlobField()
    is_shared = BooleanField()
    folder_changed = BooleanField()
    listing_changed = BooleanField()
    key = ForeignKeyField(Key)


class Staged(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE", index=False)
    number = IntegerField()
    digest = TextField()
    state = TextField()
    content = BlobField(null=True)
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("person", "digest"), False), (("person", "number"), False))


class Suggestion(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    content = BlobField(null=True)
    mark = TextField()
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class Tally(_Row):
    count = IntegerField()
    resets_at = BigIntegerField(index=True)


class Trust(_Row):
    recipient = ForeignKeyField(Person, on_delete="CASCADE")
    sender = ForeignKeyField(Person, on_delete="CASCADE")
    accepted = BooleanField()


class Usage(_Row):
    owner = TextField()
    day = TextField(index=True)
    calls = IntegerField()
    tokens = BigIntegerField()
    microdollars = BigIntegerField()


class Utterance(_Row):
    written = ForeignKeyField(Outbox, on_delete="CASCADE")
    person = ForeignKeyField(Person, on_delete="CASCADE")
    words = BlobField()
    created_at = BigIntegerField()
    key = ForeignKeyField(Key)


class Value(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE", index=False)
    slot = TextField()
    content = BlobField()
    said_at = BigIntegerField()
    expires_at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("agent", "slot"), False),)


class Vector(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    source = TextField()
    item = TextField()
    content = BlobField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("source", "person", "item"), False),)


class Viewing(_Row):
    subject = ForeignKeyField(Person, on_delete="SET NULL", null=True)
    viewer = BlobField()
    agent = BlobField()
    at = BigIntegerField(index=True)
    key = ForeignKeyField(Key)


class WorkSession(_Row):
    person = ForeignKeyField(Person, on_delete="CASCADE")
    project = ForeignKeyField(Project, on_delete="CASCADE")
    goal = ForeignKeyField(Goal, on_delete="SET NULL", null=True)
    number = IntegerField()
    state = TextField(index=True)
    agent = TextField()
    chat = TextField()
    thread = TextField()
    task = BlobField()
    doing = BlobField()
    result = BlobField()
    starts = IntegerField()
    rounds = IntegerField()
    tokens = IntegerField()
    seconds = IntegerField()
    is_told = BooleanField()
    repaint_until = BigIntegerField(index=True, null=True)
    started_at = BigIntegerField()
    key = ForeignKeyField(Key)


class WorkStep(_Row):
    session = ForeignKeyField(WorkSession, on_delete="CASCADE", index=False)
    step = IntegerField()
    entry = BlobField()
    key = ForeignKeyField(Key)

    class Meta:
        indexes = ((("session", "step"), True),)


def up(_: SchemaMigrator, db: Database) -> None:
    tables = _Row.__subclasses__()
    db.bind(tables)
    db.create_tables(tables)
