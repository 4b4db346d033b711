"""Count the different sites that each word is on."""

from mrviz.helpers import string_hash


def mapper(offset, line, context):
    word, site = line.split()
    context.write((word, int(site)), int(site))


def partitioner(key, reducers):
    code = string_hash(key[0])  # the word alone
    return (code & 0x7FFFFFFF) % reducers


def group_key(key):
    return key[0]  # one call for each word


def reducer(key, sites, context):
    previous, count = None, 0
    for site in sites:
        if site != previous:
            count += 1
        previous = site
    context.write(key[0], count)
