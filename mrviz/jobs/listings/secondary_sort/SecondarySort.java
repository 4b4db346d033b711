import java.io.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;

public class SecondarySort {
  public static class Key
      implements WritableComparable<Key> {
    String word;
    int site;

    public int compareTo(Key other) {
      int byWord = word.compareTo(other.word);
      if (byWord != 0) return byWord;
      return Integer.compare(site, other.site);
    }

    public void write(DataOutput out)
        throws IOException {
      out.writeUTF(word);
      out.writeInt(site);
    }

    public void readFields(DataInput in)
        throws IOException {
      word = in.readUTF();
      site = in.readInt();
    }
  }

  public static class Sites extends
      Mapper<LongWritable, Text, Key, IntWritable> {
    public void map(LongWritable offset, Text line,
        Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\\s+");
      Key key = new Key();
      key.word = fields[0];
      key.site = Integer.parseInt(fields[1]);
      context.write(key, new IntWritable(key.site));
    }
  }

  public static class ByWord
      extends Partitioner<Key, IntWritable> {
    public int getPartition(
        Key key, IntWritable site, int reducers) {
      int code = key.word.hashCode();
      return (code & 0x7FFFFFFF) % reducers;
    }
  }

  public static class SameWord
      extends WritableComparator {
    public SameWord() { super(Key.class, true); }

    public int compare(
        WritableComparable a, WritableComparable b) {
      return ((Key) a).word.compareTo(((Key) b).word);
    }
  }

  public static class Count extends
      Reducer<Key, IntWritable, Text, IntWritable> {
    public void reduce(Key key,
        Iterable<IntWritable> sites, Context context)
        throws IOException, InterruptedException {
      int previous = 0, count = 0;
      for (IntWritable site : sites) {
        if (count == 0 || site.get() != previous)
          count++;
        previous = site.get();
      }
      Text word = new Text(key.word);
      context.write(word, new IntWritable(count));
    }
  }

  public static void main(String[] args)
      throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(SecondarySort.class);
    FileInputFormat.setInputPaths(job, args[0]);
    job.setMapperClass(Sites.class);
    job.setMapOutputKeyClass(Key.class);
    job.setPartitionerClass(ByWord.class);
    job.setGroupingComparatorClass(SameWord.class);
    job.setReducerClass(Count.class);
    job.setNumReduceTasks(2);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    Path output = new Path(args[1]);
    FileOutputFormat.setOutputPath(job, output);
    if (!job.waitForCompletion(true)) System.exit(1);
  }
}
