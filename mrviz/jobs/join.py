"""Put each order beside its customer's name.

A key is a customer's id and the kind of line. The two
files meet in the reducer: a reduce-side join.
"""

from mrviz.helpers import string_hash

table = "join"  # makes id,text lines
key_type = ("text", "long")
CUSTOMER, ORDER = 0, 1  # so the name sorts first


def mapper(offset, line, context):
    # A line is id,name or id,item.
    customer, comma, rest = line.partition(",")
    if comma:
        side = ORDER
        if "customers" in context.file:
            side = CUSTOMER
        context.write((customer, side), rest)


def partitioner(key, reducers):
    code = string_hash(key[0])  # the id alone
    return (code & 0x7FFFFFFF) % reducers


def group_key(key):
    return key[0]  # one call for each id


def reducer(key, values, context):
    name = "unknown"
    for value in values:
        if context.key[1] == CUSTOMER:
            name = value
        else:
            context.write(name, value)
