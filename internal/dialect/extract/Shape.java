import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** A data type of which some parts may be unknown. */
record Shape(String name, List<String> fields, List<Shape> parts) {
  static final Shape UNKNOWN = new Shape("unknown", List.of(), List.of());

  static Shape of(DataType type) {
    if (type instanceof ArrayType array) return new Shape("array", List.of(), List.of(of(array.elementType())));
    if (type instanceof MapType map) return new Shape("map", List.of(), List.of(of(map.keyType()), of(map.valueType())));
    if (type instanceof StructType struct) {
      return new Shape("struct", List.of(struct.fieldNames()), Arrays.stream(struct.fields()).map(f -> of(f.dataType())).toList());
    }
    return new Shape(type instanceof StringType ? "string" : type.catalogString(), List.of(), List.of());
  }

  /** What two shapes have in common. */
  Shape meet(Shape other) {
    if (!name.equals(other.name) || !fields.equals(other.fields)) return UNKNOWN;
    return new Shape(name, fields, IntStream.range(0, parts.size()).mapToObj(i -> parts.get(i).meet(other.parts.get(i))).toList());
  }

  @Override
  public String toString() {
    if (parts.isEmpty()) return name;
    return IntStream.range(0, parts.size()).mapToObj(i -> (fields.isEmpty() ? "" : fields.get(i) + ":") + parts.get(i))
        .collect(Collectors.joining(",", name + "<", ">"));
  }
}
