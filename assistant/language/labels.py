"""The labels that the tagger gives to clauses. data/corpus/README.md says what each means."""

EVENTS = ("did", "other", "not", "wish", "plan")
TEACHINGS = ("alias", "teach")
REFERENCES = ("more", "fix", "retract", "forget", "drop", "add")
COMMANDS = ("split", "wrong", "undo", "why", "yes", "no", "help", "chat")
QUESTIONS = ("ask", "ask-fact")
ANCHORS = ("before", "after", "during", "second")
CLAUSE_TYPES = (*EVENTS, "fact", *TEACHINGS, *REFERENCES, *COMMANDS, *QUESTIONS, *ANCHORS)

ACTIVITIES = tuple(
    """
    meal coffee drinks cook party wedding funeral date visit host call message gift meet childcare film tv read
    concert theatre museum class game watch-sport festival worship listen perform practise craft write photo run
    walk hike cycle swim gym yoga climb ski surf boat play-sport dance fish camp wildlife trip fly drive ride stay
    sightsee move-home repair diy garden clean buy sell pay earn save lend borrow return lose find put receive
    doctor dentist vet ill injury medicine vaccine measure sleep grooming therapy donate work meeting interview
    new-job quit promotion present exam study submit volunteer admin birth death engagement adopt milestone
    accident weather argue win misc
    """.split()
)
ATTRIBUTES = tuple(
    """
    relation birthday anniversary age allergy diet job employer school home contact likes dislikes owns name
    medicine size code kept-in schedule misc
    """.split()
)
# "medicine" and "misc" are in both lists, and share a label.
TOPICS = tuple(dict.fromkeys((*ACTIVITIES, *ATTRIBUTES, "any", "same")))
