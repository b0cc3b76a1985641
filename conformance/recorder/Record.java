import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.*;
import java.util.*;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.*;
import org.apache.spark.sql.execution.CommandExecutionMode;

/**
 * Runs each input file in a fresh Spark session and writes what Spark made of each statement.
 * Run it through ../record.
 */
public class Record {
  static final ObjectMapper JSON = new ObjectMapper();
  static boolean analyzeOnly;
  static Path warehouse;

  public static void main(String[] argv) throws Exception {
    var args = new ArrayDeque<>(List.of(argv));
    analyzeOnly = args.remove("--analyze-only");
    if (args.size() < 2) {
      System.err.println("usage: record [--analyze-only] OUT_FOLDER FILE...");
      System.exit(2);
    }
    var out = Files.createDirectories(Path.of(args.pop()));
    warehouse = Files.createTempDirectory("warehouse");
    var root = SparkSession.builder().master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.warehouse.dir", warehouse.toString())
        .config("spark.sql.catalog.lake", "MemoryCatalog")
        .config("spark.sql.catalog.hub", "MemoryCatalog")
        .config("spark.sql.catalog.sink", Record.class.getResource("SinkCatalog.class") == null ? "MemoryCatalog" : "SinkCatalog")
        .getOrCreate();
    root.sparkContext().setLogLevel("OFF");
    for (var arg : args) {
      var session = root.newSession();
      SparkSession.setActiveSession(session);
      var lines = new ArrayList<String>();
      for (var record : statements(Path.of(arg))) {
        observe(session, (String) record.get("sql"), record);
        lines.add(JSON.writeValueAsString(record));
      }
      Files.write(out.resolve(Path.of(arg).getFileName().toString().replaceAll("\\.\\w+$", ".jsonl")), lines);
      SparkSession.setActiveSession(root);
      root.catalog().clearCache();
      root.sessionState().catalog().reset();
      FileUtils.cleanDirectory(warehouse.toFile());
    }
    root.stop();
  }

  static List<Map<String, Object>> statements(Path file) throws Exception {
    var records = new ArrayList<Map<String, Object>>();
    String note = null;
    for (var line : Files.readAllLines(file)) {
      if (line.isBlank()) continue;
      if (line.startsWith("-- ")) {
        note = line.substring(3);
        continue;
      }
      var record = new LinkedHashMap<String, Object>();
      if (file.toString().endsWith(".jsonl")) {
        var stored = JSON.readTree(line);
        if (stored.has("note")) record.put("note", stored.get("note").asText());
        record.put("sql", stored.get("sql").asText());
      } else {
        if (note != null) record.put("note", note);
        record.put("sql", line.replaceAll(";\\s*$", ""));
      }
      note = null;
      records.add(record);
    }
    return records;
  }

  static void observe(SparkSession session, String sql, Map<String, Object> record) {
    var phase = "parse";
    try {
      var parsed = session.sessionState().sqlParser().parsePlan(sql);
      phase = "analyze";
      // Analyzing these already runs them, so they are only run.
      var eager = parsed.nodeName().equals("CompoundBody") || sql.matches("(?is)\\s*(execute|call)\\b.*");
      if (!eager) {
        var plan = session.sessionState().executePlan(parsed, CommandExecutionMode.SKIP()).analyzed();
        var objects = PlanObjects.of(plan);
        var isQuery = !(plan instanceof Command) && !plan.exists(p -> p instanceof Command);
        if (isQuery) record.put("columns", columns(plan));
        if (isQuery) record.put("types", Lineage.<Attribute>list(plan.output()).stream().map(c -> c.dataType().catalogString()).toList());
        if (isQuery || !objects.isEmpty()) record.put("objects", objects);
        Optional.ofNullable(Lineage.of(plan)).ifPresent(lineage -> record.put("lineage", lineage));
        if (analyzeOnly && (isQuery || plan.exists(p -> p instanceof V2WriteCommand || p.nodeName().startsWith("InsertInto")))) return;
      }
      phase = "run";
      var rows = session.sql(sql).collectAsList().stream().map(Record::cells).toList();
      if (!rows.isEmpty()) record.put("rows", rows);
    } catch (Throwable failure) {
      record.keySet().removeAll(Set.of("columns", "types", "objects", "lineage"));
      record.put("error", describe(failure, phase));
    }
  }

  /** Output names, with null where Spark made the name up from the expression's text. */
  static List<String> columns(LogicalPlan plan) {
    var names = new ArrayList<String>();
    for (Attribute column : Lineage.list(plan.output())) {
      names.add(column.metadata().contains("__autoGeneratedAlias") ? null : column.name());
    }
    return names;
  }

  static List<String> cells(Row row) {
    var cells = new ArrayList<String>();
    for (int i = 0; i < row.size(); i++) cells.add(row.isNullAt(i) ? null : portable(row.get(i).toString()));
    return cells;
  }

  /** Hides the folders that differ from one recording to the next. */
  static String portable(String text) {
    return text.replace(warehouse.toString(), "<warehouse>").replace(System.getProperty("user.dir"), "<cwd>");
  }

  static Map<String, Object> describe(Throwable failure, String phase) {
    var error = new LinkedHashMap<String, Object>();
    if (failure instanceof SparkThrowable known && known.getErrorClass() != null) {
      error.put("condition", known.getErrorClass());
      error.put("sqlstate", known.getSqlState());
      var params = new TreeMap<>(known.getMessageParameters());
      params.replaceAll((key, value) -> value == null ? null : portable(value));
      error.put("params", params);
    } else {
      error.put("condition", failure.getClass().getSimpleName());
    }
    error.put("phase", phase);
    return error;
  }
}
