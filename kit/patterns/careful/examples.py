"""Technique: worked examples, as earlier turns of the chat. Their tools are never on offer.

They come first and never change, so a server reads them once and reuses its work for every task.
"""

PLANS = [
    (
        "Functions:\n"
        "author_of(book: str)  # Who wrote a book.\n"
        "country_of(person: str)  # The country where a person lives.\n"
        "currency(country: str)  # The money that a country uses.\n"
        "latest_book(person: str)  # A person's newest book.\n"
        "page_count(book: str, edition: int = ...)  # How many pages a book has.\n\n"
        "Question: Where does the writer of Glass Rivers live?",
        'country_of(person=author_of(book="Glass Rivers"))',
    ),
    (
        "Question: We fly to Norland soon. Which money will we need?",
        'currency(country="Norland")',
    ),
    (
        "Question: How long is Una Bright's newest book?",
        'page_count(book=latest_book(person="Una Bright"))',
    ),
    (
        "Question: Which money is used in the country of the author of Low Tide?",
        'currency(country=country_of(person=author_of(book="Low Tide")))',
    ),
    (
        "Functions:\n"
        "manager_of(employee: str)  # An employee's manager.\n"
        "who_sits_at(desk: int)  # The employee at a desk.\n"
        "email_address(employee: str)  # An employee's email address.\n"
        "get_invoice(code: str)  # An invoice's seller, amount and date.\n\n"
        "Question: Who manages Ana Sol, and who is at desks 17 and 40?",
        'manager_of(employee="Ana Sol")\nwho_sits_at(desk=17)\nwho_sits_at(desk=40)',
    ),
    (
        'manager_of(employee="Ana Sol") = Jo Keel\nwho_sits_at(desk=17) = Max Orr\n'
        "who_sits_at(desk=40) = Lin Wu\n"
        "Answer in words: Who manages Ana Sol, and who is at desks 17 and 40?",
        "Jo Keel manages Ana Sol. Max Orr is at desk 17, and Lin Wu is at desk 40.",
    ),
    (
        "Question: The person at desk 9 is late. What is the email address of their manager?",
        "email_address(employee=manager_of(employee=who_sits_at(desk=9)))",
    ),
    (
        "Question: Check who sold invoice K7, and then find their manager.",
        'manager_of(employee=get_invoice(code="K7"))',
    ),
    (
        "Question: I must write to Raj Patel. What is the address?",
        'email_address(employee="Raj Patel")',
    ),
]

SORTS = [
    ("Sort: Who manages Ana Sol?", "lookup"),
    ("Sort: What is 20 minus 6?", "common"),
    ("Answer in words: What is 20 minus 6?", "20 minus 6 is 14."),
    ("Sort: Who owns Bluebell?", "lookup"),
    ("Sort: How do you say 'house' in German?", "common"),
    ("Sort: How old is Rocky?", "lookup"),
    ("Sort: Is it raining in Lisbon?", "lookup"),
    ("Sort: What is the tallest mountain on Earth?", "common"),
    ("Answer in words: What is the tallest mountain on Earth?", "It is Mount Everest."),
    ("Sort: What does a pack of pens cost?", "lookup"),
]

# Sent only for a second sorting: of a chatty question, or of one whose plan is all guesses.
CHATTY_SORTS = [
    ("Sort: Quick quiz: which ocean lies west of Portugal?", "common"),
    ("Sort: We fly out on Friday. Is the Seaview Hotel full?", "lookup"),
    ("Sort: I bought 3 boxes with 8 eggs in each. How many eggs have I got?", "common"),
    ("Sort: I need 3 boxes of eggs. What will they cost?", "lookup"),
    ("Sort: It has slipped my mind - who painted the Mona Lisa?", "common"),
    ("Sort: Sorry to bother you. Who looks after Rocky?", "lookup"),
]

# These two are needed only after an error, so they are sent only then.
REWRITES = [
    (
        "Rule: A shelf is S and three digits, such as S004.\nValue: shelf 61\n"
        "The value, by that rule:",
        "S061",
    ),
    (
        "Rule: Use a three-letter currency code, like USD.\nValue: Japanese yen\n"
        "The value, by that rule:",
        "JPY",
    ),
]

COMPARISONS = [
    ("Same or different: sofa, couch", '"same"'),
    ("Same or different: tulip, rose", '"different"'),
    ("Same or different: Rocky, Bluebell", '"different"'),
    ("Same or different: Japanese yen, JPY", '"same"'),
]
