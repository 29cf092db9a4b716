import { HiveletError, type Span } from '../errors';
import type { Storage } from './model';

type SerdeKind = 'text' | 'opencsv' | 'regex' | 'json' | 'parquet' | 'orc' | 'rcfile' | 'avro' | 'binary';

/** The formats that can be declared but not read. A table of one of them is stored as Parquet. */
type ForeignFormat = 'ORC' | 'RCFile' | 'SequenceFile' | 'Avro';

const HIVE = 'org.apache.hadoop.hive';
export const LAZY_SIMPLE_SERDE = `${HIVE}.serde2.lazy.LazySimpleSerDe`;
const ORC_SERDE = `${HIVE}.ql.io.orc.OrcSerde`;
const PARQUET_SERDE = `${HIVE}.ql.io.parquet.serde.ParquetHiveSerDe`;
const AVRO_SERDE = `${HIVE}.serde2.avro.AvroSerDe`;
const RCFILE_SERDE = `${HIVE}.serde2.columnar.LazyBinaryColumnarSerDe`;
const JSON_SERDE = `${HIVE}.serde2.JsonSerDe`;

const SERDES = new Map<string, SerdeKind>([
  [LAZY_SIMPLE_SERDE, 'text'],
  [`${HIVE}.serde2.MetadataTypedColumnsetSerDe`, 'text'],
  [`${HIVE}.serde2.OpenCSVSerde`, 'opencsv'],
  [`${HIVE}.serde2.RegexSerDe`, 'regex'],
  [`${HIVE}.contrib.serde2.RegexSerDe`, 'regex'],
  [JSON_SERDE, 'json'],
  ['org.apache.hive.hcatalog.data.JsonSerDe', 'json'],
  ['org.openx.data.jsonserde.JsonSerDe', 'json'],
  [PARQUET_SERDE, 'parquet'],
  ['parquet.hive.serde.ParquetHiveSerDe', 'parquet'],
  [ORC_SERDE, 'orc'],
  [RCFILE_SERDE, 'rcfile'],
  [`${HIVE}.serde2.columnar.ColumnarSerDe`, 'rcfile'],
  [AVRO_SERDE, 'avro'],
  [`${HIVE}.serde2.lazybinary.LazyBinarySerDe`, 'binary'],
  [`${HIVE}.serde2.binarysortable.BinarySortableSerDe`, 'binary'],
]);

export interface FileClasses {
  readonly inputFormat: string;
  readonly outputFormat: string;
  /** Absent if the format leaves the choice to ROW FORMAT. */
  readonly serde?: string;
}

export const TEXT_FILE: FileClasses = {
  inputFormat: 'org.apache.hadoop.mapred.TextInputFormat',
  outputFormat: `${HIVE}.ql.io.HiveIgnoreKeyTextOutputFormat`,
};

const classes = (stem: string, serde: string): FileClasses => ({
  inputFormat: `${HIVE}.ql.io.${stem}InputFormat`,
  outputFormat: `${HIVE}.ql.io.${stem}OutputFormat`,
  serde,
});

/** What each name after STORED AS stands for. */
export const FILE_FORMATS: ReadonlyMap<string, FileClasses> = new Map([
  ['textfile', TEXT_FILE],
  ['jsonfile', { ...TEXT_FILE, serde: JSON_SERDE }],
  [
    'sequencefile',
    {
      inputFormat: 'org.apache.hadoop.mapred.SequenceFileInputFormat',
      outputFormat: `${HIVE}.ql.io.HiveSequenceFileOutputFormat`,
    },
  ],
  ['rcfile', classes('RCFile', RCFILE_SERDE)],
  ['orc', classes('orc.Orc', ORC_SERDE)],
  ['orcfile', classes('orc.Orc', ORC_SERDE)],
  ['parquet', classes('parquet.MapredParquet', PARQUET_SERDE)],
  ['parquetfile', classes('parquet.MapredParquet', PARQUET_SERDE)],
  ['avro', classes('avro.AvroContainer', AVRO_SERDE)],
  ['avrofile', classes('avro.AvroContainer', AVRO_SERDE)],
]);

type Container = 'lines' | 'parquet' | ForeignFormat;

const CONTAINERS = new Map<string, Container>([
  ['TextInputFormat', 'lines'],
  ['MapredParquetInputFormat', 'parquet'],
  ['DeprecatedParquetInputFormat', 'parquet'],
  ['OrcInputFormat', 'ORC'],
  ['RCFileInputFormat', 'RCFile'],
  ['SequenceFileInputFormat', 'SequenceFile'],
  ['AvroContainerInputFormat', 'Avro'],
]);

export function serdeKind(className: string, span?: Span): SerdeKind {
  const kind = SERDES.get(className);
  if (kind) return kind;
  throw new HiveletError('unsupported', `the SerDe ${className} is not supported`, {
    span,
    hint: "hivelet has LazySimpleSerDe, OpenCSVSerde, RegexSerDe, JsonSerDe and those of Hive's file formats",
  });
}

export function inputContainer(inputFormat: string, span?: Span): Container {
  const container = CONTAINERS.get(inputFormat.slice(inputFormat.lastIndexOf('.') + 1));
  if (container) return container;
  throw new HiveletError('unsupported', `the input format ${inputFormat} is not supported`, { span });
}

const BINARY_SERDES: Partial<Record<SerdeKind, Container>> = {
  parquet: 'parquet',
  orc: 'ORC',
  rcfile: 'RCFile',
  avro: 'Avro',
  binary: 'SequenceFile',
};

/** What kind of file holds the rows. A binary SerDe settles that even if STORED AS was left at its default. */
export function containerOf({ inputFormat, serde }: Storage): Container {
  const container = inputContainer(inputFormat);
  return container === 'lines' ? (BINARY_SERDES[serdeKind(serde)] ?? container) : container;
}

/** The declared format, if Parquet stands in for it. */
export function foreignFormat(storage: Storage): ForeignFormat | undefined {
  const container = containerOf(storage);
  return container === 'lines' || container === 'parquet' ? undefined : container;
}
