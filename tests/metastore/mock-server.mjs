// The process behind `./mock.ts`. It spells out Thrift's field numbers itself, and shares no code with the client.
import { createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import thrift from 'thrift';

const { Type, MessageType } = thrift.Thrift;
let world;
let behaviour;
let calls = [];
const sockets = new Set();

// A value to be written is its Thrift type and a function that writes it.
const typed = (type, write) => (value) => (value === undefined ? undefined : [type, (out) => write(out, value)]);
const text = typed(Type.STRING, (out, value) => out.writeString(value));
const i32 = typed(Type.I32, (out, value) => out.writeI32(value));
const i64 = typed(Type.I64, (out, value) => out.writeI64(value));
const listOf = (type) =>
  typed(Type.LIST, (out, items) => {
    out.writeListBegin(type, items.length);
    for (const [, write] of items) write(out);
  });
const structs = listOf(Type.STRUCT);
const texts = (items) => listOf(Type.STRING)(items.map(text));
const properties = typed(Type.MAP, (out, object) => {
  out.writeMapBegin(Type.STRING, Type.STRING, Object.keys(object).length);
  for (const part of Object.entries(object).flat()) out.writeString(part);
});
const struct = typed(Type.STRUCT, (out, fields) => {
  for (const [id, field] of Object.entries(fields)) {
    if (!field) continue;
    out.writeFieldBegin('', field[0], Number(id));
    field[1](out);
  }
  out.writeFieldStop();
});

function read(input, type) {
  if (type === Type.LIST) {
    const { etype, size } = input.readListBegin();
    return Array.from({ length: size }, () => read(input, etype));
  }
  if (type !== Type.STRUCT)
    return input[{ [Type.STRING]: 'readString', [Type.I16]: 'readI16', [Type.I32]: 'readI32' }[type]]();
  const fields = {};
  for (let next = input.readFieldBegin(); next.ftype !== Type.STOP; next = input.readFieldBegin())
    fields[next.fid] = read(input, next.ftype);
  return fields;
}

const columns = (list) =>
  structs(list.map(([name, type, comment]) => struct({ 1: text(name), 2: text(type), 3: text(comment) })));

const storage = (stored) =>
  struct({
    1: columns(stored.columns),
    2: text(stored.location),
    3: text(stored.inputFormat),
    4: text(stored.outputFormat),
    6: i32(stored.buckets?.count ?? -1),
    7: struct({ 2: text(stored.serde), 3: properties(stored.serdeProperties ?? {}) }),
    8: texts(stored.buckets?.columns ?? []),
    10: properties({}),
  });

const tableStruct = (table) =>
  struct({
    3: text('etl'),
    4: i32(1_700_000_000),
    7: storage(table),
    8: columns(table.partitionedBy),
    9: properties(table.properties ?? {}),
    10: text(table.view),
    11: text(table.view),
    12: text(table.type ?? (table.view ? 'VIRTUAL_VIEW' : 'EXTERNAL_TABLE')),
    17: text('hive'),
    19: i64(-1),
  });

const escaped = (value) =>
  value.replace(/["#%'*/:=?\\{[\]^]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
const nameOf = (table, { values }) =>
  values.map((value, i) => `${table.partitionedBy[i][0]}=${escaped(value)}`).join('/');

function partitionStructs(table, partitions, call) {
  call.partitions = partitions.length;
  const stored = (partition) => ({ ...table, location: `${table.location}/${nameOf(table, partition)}`, ...partition });
  return structs(
    partitions.map((one) =>
      struct({ 1: texts(one.values), 6: storage(stored(one)), 7: properties(one.properties ?? {}) }),
    ),
  );
}

/** Reads the filter language: comparisons, which brackets join by one of AND and OR. */
function filterTest(table, filter) {
  const tokens = filter.match(/"[^"]*"|[()]|[^\s()]+/g);
  function term() {
    const first = tokens.shift();
    if (first === '(') {
      const terms = [term()];
      const joiner = tokens[0];
      while (tokens.shift() !== ')') terms.push(term());
      return (values) => terms[joiner === 'and' ? 'every' : 'some']((test) => test(values));
    }
    const [operator, literal] = tokens.splice(0, 2);
    const index = table.partitionedBy.findIndex(([name]) => name === first);
    const isText = literal.startsWith('"');
    const bound = isText ? literal.slice(1, -1) : Number(literal);
    return (values) => {
      const own = isText ? values[index] : Number(values[index]);
      const results = {
        '=': own === bound,
        '<': own < bound,
        '>': own > bound,
        '<=': own <= bound,
        '>=': own >= bound,
      };
      return results[operator] ?? (results['<'] || results['>']);
    };
  }
  return term();
}

const statistics = (table) =>
  structs(
    Object.entries(table.statistics ?? {}).map(([name, { min, max, nulls, distinct }]) => {
      const counts = struct({ 1: i64(min), 2: i64(max), 3: i64(nulls), 4: i64(distinct) });
      return struct({ 1: text(name), 2: text('int'), 3: struct({ 2: counts }) });
    }),
  );

const thrown = (id, message) => ({ [id]: struct({ 1: text(message) }) });
const databaseNames = () => [...new Set(['default', ...Object.keys(world).map((name) => name.split('.')[0])])].sort();

/** `missing` is the place of NoSuchObjectException among the call's exceptions. */
function withTable({ 1: database, 2: name }, missing, answer) {
  const table = world[`${database}.${name}`];
  return table ? { 0: answer(table) } : thrown(missing, `${database}.${name} table not found`);
}

const HANDLERS = {
  set_ugi: ({ 1: user }) => ({ 0: texts([user]) }),
  get_config_value: ({ 1: name, 2: otherwise }) => ({ 0: text(behaviour.settings?.[name] ?? otherwise) }),
  get_all_databases: () => ({ 0: texts(databaseNames()) }),
  get_database: ({ 1: name }) =>
    databaseNames().includes(name)
      ? {
          0: struct({
            1: text(name),
            3: text(behaviour.databases?.[name] ?? `hdfs://cluster/warehouse/${name}.db`),
            4: properties({}),
            6: text('etl'),
          }),
        }
      : thrown(1, name),
  get_functions: ({ 1: database }) => ({ 0: texts(Object.keys(behaviour.functions?.[database] ?? {})) }),
  get_all_functions() {
    const all = Object.entries(behaviour.functions).flatMap(([database, functions]) =>
      Object.entries(functions).map(([name, className]) =>
        struct({ 1: text(name), 2: text(database), 3: text(className) }),
      ),
    );
    return { 0: struct({ 1: structs(all) }) };
  },
  get_all_tables({ 1: database }) {
    if (!databaseNames().includes(database)) return thrown(1, `Could not find database ${database}`);
    const names = Object.keys(world).filter((name) => name.startsWith(`${database}.`));
    return { 0: texts(names.map((name) => name.split('.')[1])) };
  },
  get_table: (names) => withTable(names, 2, tableStruct),
  get_table_req({ 1: request }) {
    const kind = world[`${request[1]}.${request[2]}`]?.properties?.transactional_properties;
    if (kind === 'insert_only' && !request[3]?.[1].includes(2))
      return thrown(1, 'Your client does not appear to support insert-only tables');
    return withTable(request, 2, (table) => struct({ 1: tableStruct(table) }));
  },
  get_fields: (names) => withTable(names, 2, (table) => columns(table.serdeColumns ?? table.columns)),
  get_partition_names: (names) =>
    withTable(names, 1, (table) => texts(table.partitions.map((one) => nameOf(table, one)))),
  get_partitions_by_names: (request, call) =>
    withTable(request, 2, (table) => {
      const wanted = new Set(request[3]);
      return partitionStructs(
        table,
        table.partitions.filter((one) => wanted.has(nameOf(table, one))),
        call,
      );
    }),
  get_partitions_by_filter: (request, call) =>
    withTable(request, 2, (table) => {
      const test = filterTest(table, request[3]);
      const found = table.partitions.filter(({ values }) => test(values));
      return partitionStructs(table, request[4] < 0 ? found : found.slice(0, request[4]), call);
    }),
  get_table_statistics_req: ({ 1: request }) => withTable(request, 1, (table) => struct({ 1: statistics(table) })),
  get_aggr_stats_for: ({ 1: request }) =>
    withTable(request, 1, (table) => struct({ 1: statistics(table), 2: i64(request[4].length) })),
};

/** What each version lacks. */
const UNKNOWN = { 2.1: 'get_table_req', 4: 'get_table' };

function answer(socket, name, sequence, parameters) {
  const call = { name, parameters };
  calls.push(call);
  const fault = behaviour.faults?.[name]?.shift();
  if (fault === 'hang') return;
  if (fault === 'drop') return void socket.destroy();
  const isKnown = HANDLERS[name] && UNKNOWN[behaviour.version] !== name;
  const refusal = behaviour.refusals?.[name];
  const reply = !isKnown
    ? { 1: text(`Invalid method name: '${name}'`), 2: i32(1) }
    : refusal
      ? thrown(1, refusal)
      : HANDLERS[name](parameters, call);
  const send = (frame) => {
    const bytes = behaviour.framed ? frame : frame.subarray(4);
    if (fault === 'truncate') socket.end(bytes.subarray(0, bytes.length >> 1));
    else socket.write(fault === 'garble' ? 'HTTP/1.1 400 Bad Request\r\n\r\n' : bytes);
  };
  const out = new thrift.TBinaryProtocol(new thrift.TFramedTransport(undefined, send));
  out.writeMessageBegin(name, isKnown ? MessageType.REPLY : MessageType.EXCEPTION, sequence);
  struct(reply)[1](out);
  out.flush();
}

function serve(socket) {
  let inbox = Buffer.alloc(0);
  sockets.add(socket);
  socket.on('close', () => sockets.delete(socket)).on('error', () => undefined);
  socket.on('data', (chunk) => {
    inbox = Buffer.concat([inbox, chunk]);
    const message = behaviour.framed ? inbox.subarray(4) : inbox;
    if (message.length > 0 && message[0] !== 0x80) return void socket.destroy();
    const input = new thrift.TBinaryProtocol(new thrift.TFramedTransport(message));
    try {
      const { fname, rseqid } = input.readMessageBegin();
      const parameters = read(input, Type.STRUCT);
      inbox = Buffer.alloc(0);
      answer(socket, fname, rseqid, parameters);
    } catch (error) {
      if (error.name !== 'InputBufferUnderrunError') throw error;
    }
  });
}

const COMMANDS = {
  listen(tls) {
    const server = tls ? createTlsServer(tls, serve) : createServer(serve);
    return new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(server.address().port)));
  },
  hold(tables) {
    world = tables;
  },
  behave(next) {
    behaviour = next;
  },
  calls() {
    const made = calls;
    calls = [];
    return made;
  },
  connections: () => sockets.size,
  hangUp() {
    for (const socket of sockets) socket.destroy();
  },
};

process.on('message', async ([command, argument]) => process.send({ value: await COMMANDS[command](argument) }));
process.on('disconnect', () => process.exit());
