import sys
from itertools import groupby

from pyspark import SparkContext
from pyspark.rdd import portable_hash


def to_pair(line):
    word, site = line.split()
    return (word, int(site)), int(site)


def by_word(key):
    return portable_hash(key[0])


def count_sites(pairs):
    groups = groupby(pairs, lambda pair: pair[0][0])
    for word, group in groups:
        previous, count = None, 0
        for _, site in group:
            if site != previous:
                count += 1
            previous = site
        yield f"{word}\t{count}"


spark = SparkContext.getOrCreate()
lines = spark.textFile(sys.argv[1])
pairs = lines.map(to_pair)
ordered = pairs.repartitionAndSortWithinPartitions(
    numPartitions=2, partitionFunc=by_word)
counts = ordered.mapPartitions(count_sites)
counts.saveAsTextFile(sys.argv[2])
