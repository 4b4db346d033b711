import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/** Runs several Hadoop programs in one JVM. Each takes three arguments: class, input and output. */
public class RunListings {
  public static void main(String[] args) throws Exception {
    Configuration.addDefaultResource("test-site.xml");
    for (int at = 0; at < args.length; at += 3) {
      Object paths = Arrays.copyOfRange(args, at + 1, at + 3);
      Class.forName(args[at]).getMethod("main", String[].class).invoke(null, paths);
    }
  }
}
