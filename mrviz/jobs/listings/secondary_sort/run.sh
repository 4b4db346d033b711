LIB=org.apache.hadoop.mapred.lib
mapred streaming \
  -D stream.num.map.output.key.fields=2 \
  -D mapreduce.partition.keypartitioner.options=-k1,1 \
  -files mapper.py,reducer.py \
  -input "$1" \
  -mapper "python3 mapper.py" \
  -partitioner $LIB.KeyFieldBasedPartitioner \
  -reducer "python3 reducer.py" \
  -numReduceTasks 2 \
  -output "$2"
