"""Technique: worked examples, as earlier turns of the chat. Their tools are never on offer.

A small model follows an example better than a rule. These come first and never change, so a
server reads them once and reuses that work for every task.
"""

from kit.llms.messages import ChatMessage, ChatRole

RULES = """Use the latest list of functions to answer each question. Reply in one of three ways:
- Python calls, one to a line. Nest a call to pass on its result. Never guess an argument. After \
an error, do what the error asks.
- The answer, in the language of the question, if the results hold it or it is common knowledge. \
Copy values exactly as the results write them.
- NONE, if the functions cannot give the answer."""

FUNCTIONS = """Functions:
author_of(book: str)  # Who wrote a book.
country_of(person: str)  # The country where a person lives.
get_loan(code: str)  # A loan's reader, book and due date.
page_count(book: str, edition: int = ...)  # How many pages a book has.
"""

# Each pair is what we say, and what a good model replies. A comment gives it room to think.
EXAMPLES = [
    # One call inside another.
    (
        f"{FUNCTIONS}\nQuestion: Where does the writer of Glass Rivers live?",
        "# The book's author, then that person's country.\n"
        'country_of(person=author_of(book="Glass Rivers"))',
    ),
    (
        'author_of(book="Glass Rivers") = Una Bright\ncountry_of(person="Una Bright") = Norland',
        "The writer, Una Bright, lives in Norland.",
    ),
    # Two calls side by side, in another language.
    (
        "Question: Combien de pages ont Le Phare et Low Tide ?",
        '# The pages of each book.\npage_count(book="Le Phare")\npage_count(book="Low Tide")',
    ),
    (
        'page_count(book="Le Phare") = 96\npage_count(book="Low Tide") = 212',
        "Le Phare a 96 pages, et Low Tide en a 212.",
    ),
    # An error that cannot be mended, and one that lists the same thing under another name.
    (
        "Question: Who wrote Moon Dust, and who wrote the lighthouse book?",
        '# The author of each book.\nauthor_of(book="Moon Dust")\nauthor_of(book="lighthouse")',
    ),
    (
        'author_of(book="Moon Dust") failed: No such book.\n'
        'author_of(book="lighthouse") failed: No such book. Known: Low Tide, Le Phare.',
        '# Le Phare means the lighthouse. Nothing means Moon Dust.\nauthor_of(book="Le Phare")',
    ),
    ('author_of(book="Le Phare") = Eve Roux', "Eve Roux wrote Le Phare. I found no Moon Dust."),
    # An error about a value's form, one that passes, and a result that is only half of the way.
    (
        "Question: My loan is k71. Who wrote the book that I have, and when is it due?",
        '# The loan, then its book\'s author.\nget_loan(code="k71")',
    ),
    (
        'get_loan(code="k71") failed: A code has a capital, a slash and 3 digits, such as A/100.',
        '# k71 in the form of A/100 is K/071.\nget_loan(code="K/071")',
    ),
    (
        'get_loan(code="K/071") failed: The desk is busy for a moment.',
        '# The same call may work now.\nget_loan(code="K/071")',
    ),
    (
        'get_loan(code="K/071") = {"reader": "Jo Keel", "book": "Low Tide", "due": "2030-05-06"}',
        'author_of(book="Low Tide")',
    ),
    ('author_of(book="Low Tide") = Max Orr', "Low Tide is by Max Orr, and is due on 2030-05-06."),
    # No call can help, and then no call is needed.
    ("Question: What does Low Tide cost?", "# The price of a book: no function gives that.\nNONE"),
    (
        "Question: My son asks how many pages 4 sheets of paper have.",
        "# The pages on 4 sheets: common knowledge.\nFour sheets have 8 pages.",
    ),
    (
        "Question: Which country is Lisbon in?",
        "# The country of a city: common knowledge.\nLisbon is in Portugal.",
    ),
    # What `repair` asks.
    ('Do "September" and "Sep" mean the same?', '"yes"'),
    ('Do "Moon Dust" and "Low Tide" mean the same?', '"no"'),
    ('Do "4 July 2020" and "2020-07-04" mean the same?', '"yes"'),
    ('Do "writers" and "author" mean the same?', '"yes"'),
    # What `triage` asks.
    ("Question: Which gas do plants take in?\nIs that general knowledge?", '"yes"'),
    ("Question: Where was Una Bright born?\nIs that general knowledge?", '"no"'),
    ("Question: Ciao! Quanti giorni ha una settimana?\nIs that general knowledge?", '"yes"'),
    ("Question: What is the weather like today?\nIs that general knowledge?", '"no"'),
]


def opening_messages(techniques: frozenset[str]) -> list[ChatMessage]:
    """The rules and the examples. Both are about plans, so without plans there are none."""
    if "plans" not in techniques:
        return []
    messages = [ChatMessage(role=ChatRole.SYSTEM, content=RULES)]
    for said, reply in EXAMPLES if "examples" in techniques else []:
        messages.append(ChatMessage(role=ChatRole.USER, content=said))
        messages.append(ChatMessage(role=ChatRole.ASSISTANT, content=reply))
    return messages
