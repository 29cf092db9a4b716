// The settings that Hive 2.3.9 lets a script SET, without their `hive.` prefix.
const NAMES = `
  added.archives.path added.files.path added.jars.path alias allow.udf.load.on.demand
  analyze.stmt.collect.partlevel.stats archive.enabled async.log.enabled ats.hook.queue.capacity auto.convert.join
  auto.convert.join.hashtable.max.entries auto.convert.join.noconditionaltask
  auto.convert.join.noconditionaltask.size auto.convert.join.use.nonstaged auto.convert.sortmerge.join
  auto.convert.sortmerge.join.bigtable.selection.policy auto.convert.sortmerge.join.reduce.side
  auto.convert.sortmerge.join.to.mapjoin auto.progress.timeout autogen.columnalias.prefix.includefuncname
  autogen.columnalias.prefix.label aux.jars.path binary.record.max.length blobstore.optimizations.enabled
  blobstore.supported.schemes blobstore.use.blobstore.as.scratchdir cache.expr.evaluation cbo.cnf.maxnodes
  cbo.costmodel.cpu cbo.costmodel.extended cbo.costmodel.hdfs.read cbo.costmodel.hdfs.write
  cbo.costmodel.local.fs.read cbo.costmodel.local.fs.write cbo.costmodel.network cbo.enable cbo.returnpath.hiveop
  cbo.show.warnings cli.errors.ignore cli.pretty.output.num.cols cli.print.current.db cli.print.header cli.prompt
  cli.tez.session.async client.stats.counters client.stats.publishers cluster.delegation.token.store.class
  cluster.delegation.token.store.zookeeper.acl cluster.delegation.token.store.zookeeper.connectString
  cluster.delegation.token.store.zookeeper.znode compactor.abortedtxn.threshold compactor.check.interval
  compactor.cleaner.run.interval compactor.delta.num.threshold compactor.delta.pct.threshold
  compactor.history.reaper.interval compactor.history.retention.attempted compactor.history.retention.failed
  compactor.history.retention.succeeded compactor.initiator.failed.compacts.threshold compactor.initiator.on
  compactor.job.queue compactor.max.num.delta compactor.worker.threads compactor.worker.timeout compat
  compute.query.using.stats compute.splits.in.am conf.hidden.list conf.internal.variable.list conf.restricted.list
  conf.validation convert.join.bucket.mapjoin.tez count.open.txns.interval counters.group.name current.database
  ddl.createtablelike.properties.whitelist ddl.output.format debug.localtask decode.partition.name
  default.fileformat default.fileformat.managed default.rcfile.serde default.serde direct.sql.max.elements.in.clause
  direct.sql.max.elements.values.clause direct.sql.max.query.length display.partition.cols.separately
  downloaded.resources.dir driver.parallel.compilation druid.basePersistDirectory druid.broker.address.default
  druid.coordinator.address.default druid.http.numConnection druid.http.read.timeout druid.indexer.memory.rownum.max
  druid.indexer.partition.size.max druid.indexer.segments.granularity druid.maxTries druid.metadata.base
  druid.metadata.db.type druid.metadata.password druid.metadata.uri druid.metadata.username druid.passiveWaitTimeMs
  druid.select.distribute druid.select.threshold druid.sleep.time druid.storage.storageDirectory
  druid.working.directory enforce.bucketing enforce.bucketmapjoin enforce.sorting enforce.sortmergebucketmapjoin
  entity.capture.transform entity.separator error.on.empty.partition exec.check.crossproducts
  exec.compress.intermediate exec.compress.output exec.concatenate.check.index exec.copyfile.maxnumfiles
  exec.copyfile.maxsize exec.counters.pull.interval exec.default.partition.name exec.driver.run.hooks
  exec.drop.ignorenonexistent exec.dynamic.partition exec.dynamic.partition.mode exec.failure.hooks
  exec.infer.bucket.sort exec.infer.bucket.sort.num.buckets.power.two exec.input.listing.max.threads
  exec.job.debug.capture.stacktraces exec.job.debug.timeout exec.local.scratchdir exec.log4j.file
  exec.max.created.files exec.max.dynamic.partitions exec.max.dynamic.partitions.pernode exec.mode.local.auto
  exec.mode.local.auto.input.files.max exec.mode.local.auto.inputbytes.max exec.orc.base.delta.ratio
  exec.orc.block.padding.tolerance exec.orc.buffer.size.enforce exec.orc.compression.strategy
  exec.orc.default.block.padding exec.orc.default.block.size exec.orc.default.buffer.size exec.orc.default.compress
  exec.orc.default.row.index.stride exec.orc.default.stripe.size exec.orc.dictionary.key.size.threshold
  exec.orc.encoding.strategy exec.orc.max.disk.range.chunk.limit exec.orc.memory.pool exec.orc.skip.corrupt.data
  exec.orc.split.strategy exec.orc.tolerate.missing.schema exec.orc.write.format exec.orc.zerocopy exec.parallel
  exec.parallel.thread.number exec.perf.logger exec.plan exec.post.hooks exec.pre.hooks exec.query.redactor.hooks
  exec.rcfile.use.explicit.header exec.rcfile.use.sync.cache exec.reducers.bytes.per.reducer exec.reducers.max
  exec.rowoffset exec.schema.evolution exec.scratchdir exec.script.allow.partial.consumption exec.script.maxerrsize
  exec.script.trust exec.script.wrapper exec.show.job.failure.debug.info exec.stagingdir
  exec.submit.local.task.via.child exec.submitviachild exec.tasklog.debug.timeout exec.temporary.table.storage
  execution.engine execution.mode exim.strict.repl.tables exim.uri.scheme.whitelist
  explain.dependency.append.tasktype explain.user fetch.output.serde fetch.task.aggr fetch.task.conversion
  fetch.task.conversion.threshold file.max.footer fileformat.check groupby.limit.extrastep
  groupby.mapaggr.checkinterval groupby.orderby.position.alias groupby.position.alias groupby.skewindata
  hadoop.classpath hash.table.inflation.factor hashtable.initialCapacity hashtable.key.count.adjustment
  hashtable.loadfactor hbase.generatehfiles hbase.snapshot.name hbase.snapshot.restoredir hbase.wal.enabled
  heartbeat.interval hmshandler.force.reload.conf hmshandler.retry.attempts hmshandler.retry.interval
  ignore.mapjoin.hint in.test in.tez.test index.blockfilter.file index.compact.binary.search index.compact.file
  index.compact.file.ignore.hdfs index.compact.query.max.entries index.compact.query.max.size input.format
  insert.into.external.tables insert.into.multilevel.dirs int.timestamp.conversion.in.seconds
  intermediate.compression.codec intermediate.compression.type io.exception.handlers io.file.readcolumn.ids
  io.rcfile.column.number.conf io.rcfile.record.buffer.size io.rcfile.record.interval io.rcfile.tolerate.corruptions
  io.sarg.cache.max.weight.mb jar.directory jar.path jobname.length join.cache.size join.emit.interval
  lazysimple.extended_boolean_literal limit.optimize.enable limit.optimize.fetch.max limit.optimize.limit.file
  limit.pushdown.memory.usage limit.query.max.table.partition limit.row.max.size llap.allow.permanent.fns
  llap.am.liveness.connection.sleep.between.retries.ms llap.am.liveness.connection.timeout.ms llap.am.use.fqdn
  llap.auto.allow.uber llap.auto.auth llap.auto.enforce.stats llap.auto.enforce.tree llap.auto.enforce.vectorized
  llap.auto.max.input.size llap.auto.max.output.size llap.cache.allow.synthetic.fileid llap.client.consistent.splits
  llap.daemon.acl llap.daemon.acl.blocked llap.daemon.am-reporter.max.threads
  llap.daemon.am.liveness.heartbeat.interval.ms llap.daemon.communicator.num.threads llap.daemon.container.id
  llap.daemon.delegation.token.lifetime llap.daemon.download.permanent.fns llap.daemon.keytab.file
  llap.daemon.logger llap.daemon.memory.per.instance.mb llap.daemon.nm.address llap.daemon.num.executors
  llap.daemon.num.file.cleaner.threads llap.daemon.output.service.max.pending.writes llap.daemon.output.service.port
  llap.daemon.output.service.send.buffer.size llap.daemon.output.stream.timeout llap.daemon.queue.name
  llap.daemon.rpc.num.handlers llap.daemon.rpc.port llap.daemon.service.hosts llap.daemon.service.principal
  llap.daemon.service.refresh.interval.sec llap.daemon.shuffle.dir.watcher.enabled
  llap.daemon.task.preemption.metrics.intervals llap.daemon.task.scheduler.enable.preemption
  llap.daemon.task.scheduler.wait.queue.size llap.daemon.vcpus.per.instance
  llap.daemon.wait.queue.comparator.class.name llap.daemon.web.port llap.daemon.web.ssl llap.daemon.work.dirs
  llap.daemon.xmx.headroom llap.daemon.yarn.container.mb llap.daemon.yarn.shuffle.port
  llap.enable.grace.join.in.llap llap.execution.mode llap.file.cleanup.delay.seconds llap.hs2.coordinator.enabled
  llap.io.allocator.alloc.max llap.io.allocator.alloc.min llap.io.allocator.arena.count llap.io.allocator.direct
  llap.io.allocator.mmap llap.io.allocator.mmap.path llap.io.cache.orc.size
  llap.io.decoding.metrics.percentiles.intervals llap.io.enabled llap.io.encode.alloc.size llap.io.encode.enabled
  llap.io.encode.formats llap.io.encode.slice.lrr llap.io.encode.slice.row.count
  llap.io.encode.vector.serde.async.enabled llap.io.encode.vector.serde.enabled llap.io.lrfu.lambda
  llap.io.memory.mode llap.io.memory.size llap.io.metadata.fraction llap.io.nonvector.wrapper.enabled
  llap.io.orc.time.counters llap.io.threadpool.size llap.io.use.fileid.path llap.io.use.lrfu llap.management.acl
  llap.management.acl.blocked llap.management.rpc.port llap.object.cache.enabled llap.orc.gap.cache
  llap.remote.token.requires.signing llap.skip.compile.udf.check
  llap.task.communicator.connection.sleep.between.retries.ms llap.task.communicator.connection.timeout.ms
  llap.task.communicator.listener.thread-count llap.task.keytab.file llap.task.principal
  llap.task.scheduler.locality.delay llap.task.scheduler.node.disable.backoff.factor
  llap.task.scheduler.node.reenable.max.timeout.ms llap.task.scheduler.node.reenable.min.timeout.ms
  llap.task.scheduler.num.schedulable.tasks.per.node llap.task.scheduler.timeout.seconds llap.validate.acls
  llap.webui.spnego.keytab llap.webui.spnego.principal llap.zk.registry.namespace llap.zk.registry.user
  llap.zk.sm.connectionString llap.zk.sm.keytab.file llap.zk.sm.principal load.dynamic.partitions.thread
  localize.resource.num.wait.attempts localize.resource.wait.interval lock.manager lock.mapred.only.operation
  lock.numretries lock.sleep.between.retries lockmgr.zookeeper.default.partition.name log.every.n.records
  log.explain.output log.trace.id log4j.file map.aggr map.aggr.hash.force.flush.memory.threshold
  map.aggr.hash.min.reduction map.aggr.hash.percentmemory map.groupby.sorted mapjoin.bucket.cache.size
  mapjoin.check.memory.rows mapjoin.followby.gby.localtask.max.memory.usage
  mapjoin.followby.map.aggr.hash.percentmemory mapjoin.hybridgrace.bloomfilter mapjoin.hybridgrace.hashtable
  mapjoin.hybridgrace.memcheckfrequency mapjoin.hybridgrace.minnumpartitions mapjoin.hybridgrace.minwbsize
  mapjoin.localtask.max.memory.usage mapjoin.optimized.hashtable mapjoin.optimized.hashtable.probe.percent
  mapjoin.optimized.hashtable.wbsize mapjoin.smalltable.filesize mapper.cannot.span.multiple.partitions
  mapred.local.mem mapred.mode mapred.partitioner mapred.reduce.tasks.speculative.execution
  mapred.supports.subdirectories materializedview.fileformat materializedview.rewriting materializedview.serde
  max.open.txns merge.cardinality.check merge.mapfiles merge.mapredfiles merge.nway.joins merge.orcfile.stripe.level
  merge.rcfile.block.level merge.size.per.task merge.smallfiles.avgsize merge.sparkfiles merge.tezfiles
  metadata.export.location metadata.move.exported.metadata.to.trash metastore.aggregate.stats.cache.clean.until
  metastore.aggregate.stats.cache.enabled metastore.aggregate.stats.cache.fpp
  metastore.aggregate.stats.cache.max.full metastore.aggregate.stats.cache.max.partitions
  metastore.aggregate.stats.cache.max.reader.wait metastore.aggregate.stats.cache.max.variance
  metastore.aggregate.stats.cache.max.writer.wait metastore.aggregate.stats.cache.size
  metastore.aggregate.stats.cache.ttl metastore.archive.intermediate.archived
  metastore.archive.intermediate.extracted metastore.archive.intermediate.original
  metastore.authorization.storage.check.externaltable.drop metastore.authorization.storage.checks
  metastore.batch.retrieve.max metastore.batch.retrieve.table.partition.max metastore.cache.pinobjtypes
  metastore.client.capability.check metastore.client.connect.retry.delay
  metastore.client.drop.partitions.using.expressions metastore.client.socket.lifetime
  metastore.client.socket.timeout metastore.connect.retries metastore.dbaccess.ssl.properties
  metastore.direct.sql.batch.size metastore.disallow.incompatible.col.type.changes metastore.dml.events
  metastore.ds.connection.url.hook metastore.end.function.listeners metastore.event.clean.freq
  metastore.event.db.listener.timetolive metastore.event.expiry.duration metastore.event.listeners
  metastore.event.message.factory metastore.execute.setugi metastore.expression.proxy metastore.failure.retries
  metastore.fastpath metastore.filter.hook metastore.fs.handler.class metastore.fshandler.threads
  metastore.hbase.aggr.stats.cache.entries metastore.hbase.aggr.stats.hbase.ttl
  metastore.hbase.aggr.stats.invalidator.frequency metastore.hbase.aggr.stats.memory.ttl
  metastore.hbase.aggregate.stats.cache.size metastore.hbase.aggregate.stats.false.positive.probability
  metastore.hbase.aggregate.stats.max.partitions metastore.hbase.aggregate.stats.max.variance
  metastore.hbase.cache.clean.until metastore.hbase.cache.max.full metastore.hbase.cache.max.reader.wait
  metastore.hbase.cache.max.writer.wait metastore.hbase.cache.ttl metastore.hbase.catalog.cache.size
  metastore.hbase.connection.class metastore.hbase.file.metadata.threads metastore.init.hooks
  metastore.initial.metadata.count.enabled metastore.integral.jdo.pushdown metastore.kerberos.keytab.file
  metastore.kerberos.principal metastore.keystore.password metastore.keystore.path metastore.limit.partition.request
  metastore.metrics.enabled metastore.orm.retrieveMapNullsAsEmptyStrings
  metastore.partition.inherit.table.properties metastore.partition.name.whitelist.pattern metastore.port
  metastore.pre.event.listeners metastore.rawstore.impl metastore.sasl.enabled metastore.schema.verification
  metastore.schema.verification.record.version metastore.server.max.message.size metastore.server.max.threads
  metastore.server.min.threads metastore.server.tcp.keepalive metastore.stats.ndv.densityfunction
  metastore.stats.ndv.tuner metastore.thrift.compact.protocol.enabled metastore.thrift.framed.transport.enabled
  metastore.token.signature metastore.transactional.event.listeners metastore.truststore.password
  metastore.truststore.path metastore.try.direct.sql metastore.try.direct.sql.ddl metastore.txn.store.impl
  metastore.uris metastore.use.SSL metastore.warehouse.dir msck.path.validation msck.repair.batch.size
  multi.insert.move.tasks.share.dependencies multigroupby.singlereducer mv.files.thread
  new.job.grouping.set.cardinality optimize.bucketingsorting optimize.bucketmapjoin
  optimize.bucketmapjoin.sortedmerge optimize.constant.propagation optimize.correlation
  optimize.cte.materialize.threshold optimize.distinct.rewrite optimize.dynamic.partition.hashjoin
  optimize.filter.stats.reduction optimize.groupby optimize.index.autoupdate optimize.index.filter
  optimize.index.filter.compact.maxsize optimize.index.filter.compact.minsize optimize.index.groupby
  optimize.limittranspose optimize.limittranspose.reductionpercentage optimize.limittranspose.reductiontuples
  optimize.listbucketing optimize.metadataonly optimize.null.scan optimize.partition.columns.separate
  optimize.point.lookup optimize.point.lookup.min optimize.ppd optimize.ppd.storage optimize.ppd.windowing
  optimize.reducededuplication optimize.reducededuplication.min.reducer optimize.remove.identity.project
  optimize.sampling.orderby optimize.sampling.orderby.number optimize.sampling.orderby.percent
  optimize.semijoin.conversion optimize.skewjoin optimize.skewjoin.compiletime optimize.sort.dynamic.partition
  optimize.union.remove orc.cache.stripe.details.mem.size orc.cache.use.soft.references
  orc.compute.splits.num.threads orc.row.index.stride.dictionary.check orc.splits.allow.synthetic.fileid
  orc.splits.directory.batch.ms orc.splits.include.file.footer orc.splits.include.fileid
  orc.splits.ms.footer.cache.enabled orc.splits.ms.footer.cache.ppd.enabled order.columnalignment
  orderby.position.alias outerjoin.supports.filters output.file.extension parquet.timestamp.skip.conversion
  ppd.recognizetransivity ppd.remove.duplicatefilters prewarm.enabled prewarm.numcontainers query.id
  query.lifetime.hooks query.name query.result.fileformat query.string query.timeout.seconds
  querylog.enable.plan.progress querylog.location querylog.plan.progress.interval reloadable.aux.jars.path
  reorder.nway.joins repl.cm.enabled repl.cm.interval repl.cm.retain repl.cmrootdir repl.rootdir repl.task.factory
  resultset.use.unique.column.names rework.mapredwork rpc.query.plan sample.seednumber scratch.dir.permission
  scratchdir.lock script.auto.progress script.operator.env.blacklist script.operator.id.env.var
  script.operator.truncate.env script.recordreader script.recordwriter script.serde security.authenticator.manager
  security.authorization.createtable.group.grants security.authorization.createtable.owner.grants
  security.authorization.createtable.role.grants security.authorization.createtable.user.grants
  security.authorization.enabled security.authorization.manager security.authorization.sqlstd.confwhitelist
  security.authorization.sqlstd.confwhitelist.append security.authorization.task.factory security.command.whitelist
  security.metastore.authenticator.manager security.metastore.authorization.auth.reads
  security.metastore.authorization.manager semantic.analyzer.hook serdes.using.metastore.for.schema
  server.read.socket.timeout server.tcp.keepalive server2.allow.user.substitution server2.async.exec.async.compile
  server2.async.exec.keepalive.time server2.async.exec.shutdown.timeout server2.async.exec.threads
  server2.async.exec.wait.queue.size server2.authentication server2.authentication.kerberos.keytab
  server2.authentication.kerberos.principal server2.authentication.ldap.Domain server2.authentication.ldap.baseDN
  server2.authentication.ldap.customLDAPQuery server2.authentication.ldap.groupClassKey
  server2.authentication.ldap.groupDNPattern server2.authentication.ldap.groupFilter
  server2.authentication.ldap.groupMembershipKey server2.authentication.ldap.guidKey server2.authentication.ldap.url
  server2.authentication.ldap.userDNPattern server2.authentication.ldap.userFilter
  server2.authentication.ldap.userMembershipKey server2.authentication.pam.services
  server2.authentication.spnego.keytab server2.authentication.spnego.principal server2.builtin.udf.blacklist
  server2.builtin.udf.whitelist server2.clear.dangling.scratchdir server2.clear.dangling.scratchdir.interval
  server2.close.session.on.disconnect server2.compile.lock.timeout server2.custom.authentication.class
  server2.enable.doAs server2.global.init.file.location server2.idle.operation.timeout
  server2.idle.session.check.operation server2.idle.session.timeout server2.in.place.progress
  server2.job.credential.provider.path server2.keystore.password server2.keystore.path
  server2.llap.concurrent.queries server2.logging.operation.enabled server2.logging.operation.level
  server2.logging.operation.log.location server2.long.polling.timeout server2.map.fair.scheduler.queue
  server2.max.start.attempts server2.metrics.enabled server2.parallel.ops.in.session server2.session.check.interval
  server2.session.hook server2.sleep.interval.between.start.attempts server2.support.dynamic.service.discovery
  server2.table.type.mapping server2.tez.default.queues server2.tez.initialize.default.sessions
  server2.tez.session.lifetime server2.tez.session.lifetime.jitter server2.tez.sessions.custom.queue.allowed
  server2.tez.sessions.init.threads server2.tez.sessions.per.default.queue server2.tez.sessions.restricted.configs
  server2.thrift.bind.host server2.thrift.client.connect.retry.limit server2.thrift.client.password
  server2.thrift.client.retry.delay.seconds server2.thrift.client.retry.limit server2.thrift.client.user
  server2.thrift.exponential.backoff.slot.length server2.thrift.http.cookie.auth.enabled
  server2.thrift.http.cookie.domain server2.thrift.http.cookie.is.httponly server2.thrift.http.cookie.is.secure
  server2.thrift.http.cookie.max.age server2.thrift.http.cookie.path server2.thrift.http.max.idle.time
  server2.thrift.http.path server2.thrift.http.port server2.thrift.http.request.header.size
  server2.thrift.http.response.header.size server2.thrift.http.worker.keepalive.time server2.thrift.login.timeout
  server2.thrift.max.message.size server2.thrift.max.worker.threads server2.thrift.min.worker.threads
  server2.thrift.port server2.thrift.resultset.default.fetch.size server2.thrift.resultset.max.fetch.size
  server2.thrift.resultset.serialize.in.tasks server2.thrift.sasl.qop server2.thrift.worker.keepalive.time
  server2.transport.mode server2.use.SSL server2.webui.host server2.webui.keystore.password
  server2.webui.keystore.path server2.webui.max.historic.queries server2.webui.max.threads server2.webui.port
  server2.webui.spnego.keytab server2.webui.spnego.principal server2.webui.use.spnego server2.webui.use.ssl
  server2.xsrf.filter.enabled server2.zookeeper.namespace server2.zookeeper.publish.configs service.metrics.class
  service.metrics.file.frequency service.metrics.file.location service.metrics.hadoop2.component
  service.metrics.hadoop2.frequency service.metrics.reporter session.history.enabled session.id
  session.impl.classname session.impl.withugi.classname session.silent skewjoin.key skewjoin.mapjoin.map.tasks
  skewjoin.mapjoin.min.split smbjoin.cache.rows spark.client.channel.log.level spark.client.connect.timeout
  spark.client.future.timeout spark.client.rpc.max.size spark.client.rpc.sasl.mechanisms
  spark.client.rpc.server.address spark.client.rpc.server.port spark.client.rpc.threads spark.client.secret.bits
  spark.client.server.connect.timeout spark.dynamic.partition.pruning spark.dynamic.partition.pruning.max.data.size
  spark.exec.inplace.progress spark.job.monitor.timeout spark.use.file.size.for.mapjoin spark.use.groupby.shuffle
  spark.use.op.stats ssl.protocol.blacklist stageid.rearrange start.cleanup.scratchdir stats.atomic stats.autogather
  stats.collect.scancols stats.collect.tablekeys stats.column.autogather stats.dbclass stats.default.aggregator
  stats.default.publisher stats.deserialization.factor stats.fetch.column.stats stats.fetch.partition.stats
  stats.filter.in.factor stats.gather.num.threads stats.join.factor stats.key.prefix stats.list.num.entries
  stats.map.num.entries stats.max.variable.length stats.ndv.error stats.reliable strict.checks.bucketing
  strict.checks.cartesian.product strict.checks.large.query strict.checks.type.safety support.concurrency
  support.quoted.identifiers support.special.characters.tablename table.parameters.default test.authz.sstd.hs2.mode
  test.currenttimestamp test.dummystats.aggregator test.dummystats.publisher test.fail.compaction
  test.fail.heartbeater test.mode test.mode.nosamplelist test.mode.prefix test.mode.samplefreq test.rollbacktxn
  tez.auto.reducer.parallelism tez.bigtable.minsize.semijoin.reduction tez.bloom.filter.factor tez.bucket.pruning
  tez.bucket.pruning.compat tez.container.max.java.heap.fraction tez.container.size tez.cpu.vcores
  tez.dynamic.partition.pruning tez.dynamic.partition.pruning.max.data.size
  tez.dynamic.partition.pruning.max.event.size tez.dynamic.semijoin.reduction
  tez.dynamic.semijoin.reduction.threshold tez.enable.memory.manager tez.exec.inplace.progress
  tez.exec.print.summary tez.hs2.user.access tez.input.format tez.input.generate.consistent.splits tez.java.opts
  tez.log.level tez.max.bloom.filter.entries tez.max.partition.factor tez.min.bloom.filter.entries
  tez.min.partition.factor tez.smb.number.waves tez.task.scale.memory.reserve-fraction.min
  tez.task.scale.memory.reserve.fraction tez.task.scale.memory.reserve.fraction.max timedout.txn.reaper.interval
  timedout.txn.reaper.start transactional.events.mem transactional.table.scan transform.escape.input
  transpose.aggr.join txn.heartbeat.threadpool.size txn.manager txn.manager.dump.lock.state.on.acquire.timeout
  txn.max.open.batch txn.operational.properties txn.retryable.sqlex.regex txn.strict.locking.mode txn.timeout
  typecheck.on.insert udtf.auto.progress unlock.numretries user.install.directory users.in.admin.role
  variable.substitute variable.substitute.depth vectorized.adaptor.usage.mode vectorized.execution.enabled
  vectorized.execution.mapjoin.minmax.enabled vectorized.execution.mapjoin.native.enabled
  vectorized.execution.mapjoin.native.fast.hashtable.enabled
  vectorized.execution.mapjoin.native.multikey.only.enabled vectorized.execution.mapjoin.overflow.repeated.threshold
  vectorized.execution.reduce.enabled vectorized.execution.reduce.groupby.enabled
  vectorized.execution.reducesink.new.enabled vectorized.groupby.checkinterval vectorized.groupby.flush.percent
  vectorized.groupby.maxentries vectorized.use.row.serde.deserialize vectorized.use.vector.serde.deserialize
  vectorized.use.vectorized.input.format warehouse.subdir.inherit.perms writeset.reaper.interval
  zookeeper.clean.extra.nodes zookeeper.client.port zookeeper.connection.basesleeptime
  zookeeper.connection.max.retries zookeeper.namespace zookeeper.quorum zookeeper.session.timeout`;

export const HIVE_SETTING_NAMES: ReadonlySet<string> = new Set(NAMES.match(/\S+/g)?.map((name) => `hive.${name}`));
