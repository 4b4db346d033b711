"""Count the different domains that each word is on.

A key is a word and a domain's hash. It sorts by both,
which is called a secondary sort.
"""

import mmh3

from mrviz.helpers import host, string_hash, tokens

table = "pages"  # makes "url words" lines
key_type = ("text", "long")
value_type = "long"


def mapper(offset, line, context):
    fields = tokens(line)  # a URL, then words
    if fields:
        name = host(fields[0])
        domain = mmh3.hash64(name)[0]
        context.label(domain, name)  # to show
        for word in fields[1:]:
            context.write((word, domain), domain)


def partitioner(key, reducers):
    code = string_hash(key[0])  # the word alone
    return (code & 0x7FFFFFFF) % reducers


def group_key(key):
    return key[0]  # one call for each word


combiner_group_key = group_key


def combiner(key, domains, context):
    previous = None
    for domain in domains:
        if domain != previous:
            # This value's own key:
            context.write(context.key, domain)
        previous = domain


def reducer(key, domains, context):
    previous, count = None, 0
    # Equal domains are neighbours.
    for domain in domains:
        if domain != previous:
            count += 1
        previous = domain
    context.write(key[0], count)
