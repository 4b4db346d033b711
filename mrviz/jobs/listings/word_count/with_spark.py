import sys
from operator import add

from pyspark import SparkContext

spark = SparkContext.getOrCreate()
lines = spark.textFile(sys.argv[1])
words = lines.flatMap(lambda line: line.split())
pairs = words.map(lambda word: (word, 1))
counts = pairs.reduceByKey(add, numPartitions=3)
text = counts.map(lambda pair: "{}\t{}".format(*pair))
text.saveAsTextFile(sys.argv[2])
