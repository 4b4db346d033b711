"""Join orders to customers, with no shuffle.

Every map task gets the whole file of customers.
"""

table = "side-join"  # makes id,text lines
names = {}  # each task has its own


def mapper_setup(context):
    text = context.side["customers.csv"]
    for line in text.split("\n"):
        customer, _, name = line.partition(",")
        names[customer] = name


def mapper(offset, line):
    customer, comma, item = line.partition(",")
    if comma:
        name = names.get(customer, "unknown")
        yield name, item
