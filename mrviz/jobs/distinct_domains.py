"""Count the different domains that each word appears on, with secondary sort."""

from typing import Iterator

import mmh3

from mrviz.helpers import Context, host, string_hash, tokens

Key = tuple[str, int]  # a word and a domain's hash: it sorts by both
table = "pages"  # a spreadsheet is turned into "url words" lines first
key_type = ("text", "long")
value_type = "long"


def mapper(offset: int, line: str, context: Context) -> None:
    fields = tokens(line)  # a URL, then the words on that page
    if fields:
        domain = mmh3.hash64(host(fields[0]))[0]
        context.label(domain, host(fields[0]))  # only for the display
        for word in fields[1:]:
            context.write((word, domain), domain)


def partitioner(key: Key, reducers: int) -> int:
    return (string_hash(key[0]) & 0x7FFFFFFF) % reducers  # by word alone


def group_key(key: Key) -> str:
    return key[0]  # one call for each word


combiner_group_key = group_key


def combiner(key: Key, domains: Iterator[int], context: Context) -> None:
    previous = None
    for domain in domains:
        if domain != previous:
            context.write(context.key, domain)  # this value's own key
        previous = domain


def reducer(key: Key, domains: Iterator[int], context: Context) -> None:
    previous, count = None, 0
    for domain in domains:  # sorted, so equal domains are neighbours
        if domain != previous:
            count += 1
        previous = domain
    context.write(key[0], count)
