import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.classic.SparkSession;

/** Writes what sqlpath needs to know about a Spark release into the folder named by its argument. */
final class Extract {
  public static void main(String[] args) throws Exception {
    var spark = SparkSession.builder().master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .getOrCreate();
    try {
      var source = "Spark " + spark.version();
      write(Path.of(args[0], "settings.tsv"), source, Settings.COLUMNS, Settings.rows());
      write(Path.of(args[0], "builtins.tsv"), source, Builtins.COLUMNS, new Builtins(spark).rows());
      var zones = new TreeSet<>(ZoneId.getAvailableZoneIds());
      ZoneId.SHORT_IDS.forEach((name, meaning) -> zones.add(name + "\t" + meaning));
      write(Path.of(args[0], "zones.txt"), "Java " + Runtime.version().feature(), "time zone, what it is short for", List.copyOf(zones));
    } finally {
      spark.stop();
    }
  }

  static void write(Path file, String source, String columns, List<String> rows) throws Exception {
    var lines = new ArrayList<>(List.of("# Generated from " + source + " by extract/run. DO NOT EDIT.", "# " + columns));
    rows.forEach(row -> lines.add(row.stripTrailing()));
    Files.write(file, lines);
  }

  /** Spark's error condition behind a failure, or "". */
  static String condition(Throwable failure) {
    return failure instanceof SparkThrowable known && known.getCondition() != null ? known.getCondition() : "";
  }
}
