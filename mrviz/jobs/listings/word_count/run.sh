mapred streaming \
  -files mapper.py,reducer.py \
  -input "$1" \
  -mapper "python3 mapper.py" \
  -combiner "python3 reducer.py" \
  -reducer "python3 reducer.py" \
  -numReduceTasks 3 \
  -output "$2"
