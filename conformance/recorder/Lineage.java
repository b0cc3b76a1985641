import java.util.*;
import java.util.stream.*;
import org.apache.spark.sql.catalyst.expressions.*;
import org.apache.spark.sql.catalyst.plans.logical.*;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.command.*;
import org.apache.spark.sql.execution.datasources.*;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Reads from an analyzed plan which stored columns each output or written column is made of.
 * Its sources stop at the first table or view, and its origins go through views to tables.
 */
final class Lineage {
  /** The plan holds something that the rules do not cover, so the statement is not judged. */
  static final class NotCovered extends RuntimeException {}

  private static final Set<String> NOT_COVERED = Set.of("SQLFunctionNode", "SQLScalarFunction", "ScriptTransformation",
      "UnionLoop", "ReplaceData", "WriteDelta", "FunctionTableSubqueryArgumentExpression", "RelationWrapper");

  private final boolean throughViews;
  private final Map<Long, List<Set<String>>> ctes = new HashMap<>();

  private Lineage(boolean throughViews) { this.throughViews = throughViews; }

  /** One entry for each column, or null if there is nothing to judge. */
  static List<Map<String, Object>> of(LogicalPlan plan) {
    LogicalPlan query = plan;
    List<String> written = null;
    if (plan instanceof InsertIntoHadoopFsRelationCommand c) {
      query = c.query();
      written = list(c.outputColumnNames());
    } else if (plan instanceof AppendData || plan instanceof OverwriteByExpression || plan instanceof OverwritePartitionsDynamic) {
      query = ((V2WriteCommand) plan).query();
      written = names(query);
    } else if (plan instanceof CreateDataSourceTableAsSelectCommand c) {
      query = c.query();
      written = list(c.outputColumnNames());
    } else if (plan instanceof CreateViewCommand c) {
      query = c.plan();
      written = c.userSpecifiedColumns().isEmpty() ? names(query) : list(c.userSpecifiedColumns()).stream().map(scala.Tuple2::_1).toList();
    } else if (plan.exists(p -> p instanceof Command)) {
      return null;
    }
    try {
      var sources = new Lineage(false).outputs(query, Map.of());
      var origins = new Lineage(true).outputs(query, Map.of());
      if (sources.stream().allMatch(Set::isEmpty)) return null;
      var columns = new ArrayList<Map<String, Object>>();
      for (int i = 0; i < sources.size(); i++) {
        var column = new LinkedHashMap<String, Object>();
        if (written != null) column.put("name", madeUp(query, i) ? null : written.get(i));
        column.put("sources", sources.get(i));
        if (!origins.get(i).equals(sources.get(i))) column.put("origins", origins.get(i));
        columns.add(column);
      }
      return columns;
    } catch (NotCovered e) {
      return null;
    }
  }

  private List<Set<String>> outputs(LogicalPlan plan, Map<Long, Set<String>> outer) {
    cover(plan);
    var stored = storedName(plan);
    if (stored != null) return names(plan).stream().map(n -> Set.of(stored + "." + QuotingUtils.quoteIfNeeded(n))).toList();
    if (plan instanceof WithCTE with) {
      for (var def : list(with.cteDefs())) ctes.put(def.id(), outputs(def.child(), outer));
      return outputs(with.plan(), outer);
    }
    if (plan instanceof CTERelationRef ref) return Optional.ofNullable(ctes.get(ref.cteId())).orElseThrow(NotCovered::new);
    if (plan instanceof Except except) return outputs(except.left(), outer);
    if (plan instanceof Union || plan instanceof Intersect) {
      return byPosition(list(plan.children()).stream().map(child -> outputs(child, outer)).toList());
    }
    var visible = new HashMap<>(outer);
    for (var child : list(plan.children())) add(visible, child, outputs(child, outer));
    if (plan instanceof Expand expand) {
      return byPosition(list(expand.projections()).stream().map(row -> list(row).stream().map(e -> sources(e, visible)).toList()).toList());
    }
    if (plan instanceof LateralJoin join) add(visible, join.right().plan(), outputs(join.right().plan(), visible));
    if (plan instanceof Generate generate) {
      var arguments = sources((Expression) generate.generator(), visible);
      for (var column : list(generate.generatorOutput())) visible.put(column.exprId().id(), arguments);
    }
    var made = new HashMap<Long, Set<String>>();
    for (var e : list(plan.expressions())) if (e instanceof Alias alias) made.put(alias.exprId().id(), sources(alias, visible));
    visible.putAll(made);
    return list(plan.output()).stream().map(a -> visible.getOrDefault(a.exprId().id(), Set.of())).toList();
  }

  private Set<String> sources(Expression e, Map<Long, Set<String>> visible) {
    cover(e);
    if (e instanceof AttributeReference a) return visible.getOrDefault(a.exprId().id(), Set.of());
    if (e instanceof OuterReference a) return visible.getOrDefault(a.exprId().id(), Set.of());
    var found = new TreeSet<String>();
    if (e instanceof SubqueryExpression subquery) {
      if (!(e instanceof Exists)) outputs(subquery.plan(), visible).forEach(found::addAll);
    } else {
      for (var child : list(e.children())) found.addAll(sources(child, visible));
    }
    return found;
  }

  private String storedName(LogicalPlan plan) {
    if (plan instanceof View view && !throughViews) return PlanObjects.name(view.desc().identifier());
    if (plan instanceof LogicalRelation r) {
      if (r.catalogTable().isEmpty()) throw new NotCovered();
      return PlanObjects.name(r.catalogTable().get().identifier());
    }
    if (plan instanceof DataSourceV2Relation r) {
      if (r.catalog().isEmpty() || r.identifier().isEmpty()) throw new NotCovered();
      return PlanObjects.name(r.catalog().get().name(), r.identifier().get());
    }
    return null;
  }

  private static void cover(Object node) {
    if (NOT_COVERED.contains(node.getClass().getSimpleName())) throw new NotCovered();
  }

  private static void add(Map<Long, Set<String>> visible, LogicalPlan plan, List<Set<String>> outputs) {
    var columns = list(plan.output());
    for (int i = 0; i < columns.size(); i++) visible.put(columns.get(i).exprId().id(), outputs.get(i));
  }

  private static List<Set<String>> byPosition(List<List<Set<String>>> rows) {
    return IntStream.range(0, rows.get(0).size())
        .mapToObj(i -> (Set<String>) rows.stream().flatMap(row -> row.get(i).stream()).collect(Collectors.toCollection(TreeSet::new))).toList();
  }

  private static boolean madeUp(LogicalPlan plan, int i) { return plan.output().apply(i).metadata().contains("__autoGeneratedAlias"); }

  private static List<String> names(LogicalPlan plan) { return list(plan.output()).stream().map(Attribute::name).toList(); }

  static <T> List<T> list(scala.collection.Iterable<T> items) {
    var list = new ArrayList<T>();
    for (var it = items.iterator(); it.hasNext(); ) list.add(it.next());
    return list;
  }
}
