import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;

public class WordCount {
  public static class Words extends
      Mapper<LongWritable, Text, Text, IntWritable> {
    public void map(LongWritable offset, Text line,
        Context context)
        throws IOException, InterruptedException {
      var words = new StringTokenizer(line.toString());
      while (words.hasMoreTokens()) {
        Text word = new Text(words.nextToken());
        context.write(word, new IntWritable(1));
      }
    }
  }

  public static class Sum extends
      Reducer<Text, IntWritable, Text, IntWritable> {
    public void reduce(Text word,
        Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      int sum = 0;
      for (IntWritable n : counts) sum += n.get();
      context.write(word, new IntWritable(sum));
    }
  }

  public static void main(String[] args)
      throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(WordCount.class);
    FileInputFormat.setInputPaths(job, args[0]);
    job.setMapperClass(Words.class);
    job.setCombinerClass(Sum.class);
    job.setReducerClass(Sum.class);
    job.setNumReduceTasks(3);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    Path output = new Path(args[1]);
    FileOutputFormat.setOutputPath(job, output);
    if (!job.waitForCompletion(true)) System.exit(1);
  }
}
