import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore.HMSHandler;
import org.apache.hadoop.hive.metastore.RawStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hadoop.hive.thrift.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportFactory;

/**
 * Hive's metastore on loopback, with Hive and Spark as its clients, all in one JVM because starting one is slow. Each
 * line of input is a command and its arguments, between tabs. Its answer is some lines, and then one that starts with
 * "#done" or "#failed". Hive's settings are system properties.
 */
public class Cluster {
  private final HiveConf conf = new HiveConf();
  private final HMSHandler store = new HMSHandler("metastore", conf, false);
  private final IHMSHandler handler = RetryingHMSHandler.getProxy(conf, store, false);
  private final String uri = "thrift://127.0.0.1:"
      + serve(new TUGIBasedProcessor<>(handler), new TUGIContainingTransport.Factory());
  private Driver hive;

  private Cluster() throws Exception {}

  public static void main(String[] args) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    Cluster cluster = new Cluster();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      try {
        cluster.run(line.split("\t")).forEach(answers::println);
        answers.println("#done");
      } catch (Exception failure) {
        failure.printStackTrace();
        answers.println("#failed " + failure.toString().replace('\n', ' '));
      }
    }
    System.exit(0);
  }

  private List<String> run(String[] words) throws Exception {
    switch (words[0]) {
      case "uri": return Collections.singletonList(uri);
      case "hive": return runOnHive(words[1]);
      case "spark": return runOnSpark(words[1]);
      case "relocate": return relocate(words[1], words[2]);
      case "dump": return dump();
      case "kerberos": return Collections.singletonList("" + serveWithKerberos(words[1], words[2]));
      default: throw new IllegalArgumentException(words[0]);
    }
  }

  private static int serve(TProcessor processor, TTransportFactory transports) throws Exception {
    ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    TThreadPoolServer.Args server = new TThreadPoolServer.Args(new TServerSocket(socket));
    new Thread(new TThreadPoolServer(server.processor(processor).transportFactory(transports))::serve).start();
    return socket.getLocalPort();
  }

  /** The login is the whole JVM's, so this comes after Hive's and Spark's work. */
  private int serveWithKerberos(String keytab, String principal) throws Exception {
    HiveConf secure = new HiveConf();
    secure.set("hadoop.security.authentication", "kerberos");
    UserGroupInformation.setConfiguration(secure);
    HadoopThriftAuthBridge bridge = ShimLoader.getHadoopThriftAuthBridge();
    HadoopThriftAuthBridge.Server server = bridge.createServer(keytab, principal);
    return serve(
        server.wrapProcessor(new TSetIpAddressProcessor<>(handler)),
        server.createTransportFactory(bridge.getHadoopSaslProperties(secure)));
  }

  /** Spark takes over the thread's Hive session, so this comes before Spark's work. */
  private List<String> runOnHive(String statement) throws Exception {
    if (hive == null) {
      HiveConf client = new HiveConf();
      client.set("hive.metastore.uris", uri);
      SessionState.start(client);
      hive = new Driver(client);
    }
    CommandProcessorResponse response = hive.run(statement);
    if (response.getResponseCode() != 0) throw new Exception(response.getErrorMessage());
    List<String> rows = new ArrayList<>();
    while (hive.getResults(rows)) {}
    hive.close();
    return rows;
  }

  private List<String> runOnSpark(String statement) {
    SparkSession spark =
        SparkSession.builder().master("local[1]").config("hive.metastore.uris", uri).enableHiveSupport().getOrCreate();
    List<String> rows = new ArrayList<>();
    for (Row row : spark.sql(statement).collectAsList()) rows.add(row.mkString("\t"));
    return rows;
  }

  private List<Table> tables() throws Exception {
    List<Table> tables = new ArrayList<>();
    for (String database : handler.get_all_databases()) {
      for (String name : handler.get_all_tables(database)) tables.add(store.getMS().getTable(database, name));
    }
    return tables;
  }

  /** This goes below the metastore's calls, which would want a driver for the new file system. */
  private List<String> relocate(String from, String to) throws Exception {
    RawStore records = store.getMS();
    for (Table table : tables()) {
      String database = table.getDbName();
      relocate(table.getSd(), from, to);
      records.alterTable(database, table.getTableName(), table);
      for (Partition partition : records.getPartitions(database, table.getTableName(), -1)) {
        relocate(partition.getSd(), from, to);
        records.alterPartition(database, table.getTableName(), partition.getValues(), partition);
      }
    }
    return Collections.emptyList();
  }

  private static void relocate(StorageDescriptor storage, String from, String to) {
    if (storage.isSetLocation()) storage.setLocation(storage.getLocation().replace(from, to));
    storage.getSerdeInfo().getParameters().computeIfPresent("path", (key, path) -> path.replace(from, to));
  }

  private List<String> dump() throws Exception {
    List<String> lines = new ArrayList<>();
    for (String database : handler.get_all_databases()) lines.add(handler.get_database(database).toString());
    for (Table table : tables()) {
      lines.add(table.toString());
      for (Partition partition : store.getMS().getPartitions(table.getDbName(), table.getTableName(), -1)) {
        lines.add(partition.toString());
      }
    }
    return lines;
  }
}
