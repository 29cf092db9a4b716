import java.sql.*;

/** Prints what Hive's JDBC driver makes of a server. Its arguments are a URL, a user and a password. */
public class JdbcCheck {
  public static void main(String[] args) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    try (Connection connection = DriverManager.getConnection(args[0], args[1], args[2]);
        Statement statement = connection.createStatement()) {
      DatabaseMetaData meta = connection.getMetaData();
      System.out.println(meta.getDatabaseProductName() + " " + meta.getDatabaseProductVersion());
      print("catalogs", meta.getCatalogs(), "TABLE_CAT");
      print("schemas", meta.getSchemas(), "TABLE_SCHEM");
      print("tables", meta.getTables(null, "default", "%", new String[] {"TABLE"}), "TABLE_NAME", "TABLE_TYPE");
      print("table types", meta.getTableTypes(), "TABLE_TYPE");
      print("columns", meta.getColumns(null, "default", "million", "%"), "COLUMN_NAME", "DATA_TYPE", "TYPE_NAME");
      print("keys", meta.getPrimaryKeys(null, "default", "million"), "COLUMN_NAME");
      print("functions", meta.getFunctions(null, null, "upp%"), "FUNCTION_NAME");
      print("types", meta.getTypeInfo(), "TYPE_NAME");

      String values = "select 9223372036854775807L a, cast(1.5 as decimal(3,2)) b, date '2024-02-29' c,"
          + " array(1) d, cast(null as int) e";
      print("values", statement.executeQuery(values), "a", "b", "c", "d", "e");
      System.out.println("has rows: " + statement.execute("set x=1"));
      try {
        statement.executeQuery("select nope");
      } catch (SQLException error) {
        System.out.println("error: " + error.getSQLState());
      }

      long count = 0;
      long sum = 0;
      for (ResultSet rows = statement.executeQuery("select * from million"); rows.next(); count++) sum += rows.getLong(1);
      System.out.println("rows: " + count + " " + sum);
    }
  }

  static void print(String title, ResultSet rows, String... columns) throws SQLException {
    StringBuilder line = new StringBuilder(title + ":");
    while (rows.next()) for (String column : columns) line.append(" ").append(rows.getObject(column));
    System.out.println(line);
    rows.close();
  }
}
