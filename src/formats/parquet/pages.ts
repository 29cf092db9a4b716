import type { ColumnMetaData } from 'hyparquet';
import type { PageHeader } from 'hyparquet/src/types.js';
import type { Library } from './library';

/** The library trusts the sizes and counts in page headers, and never stops on some damaged ones. */
export function checkPages(library: Library, view: DataView, chunk: ColumnMetaData): void {
  const reader = { view, offset: 0 };
  for (let left = Number(chunk.num_values); left > 0; ) {
    const page = library.parquetHeader(reader);
    left -= (page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0;
    const isSound = [left, ...countsOf(page)].every((count) => Number.isInteger(count) && count >= 0);
    if (!isSound) throw new Error('a page is damaged');
    reader.offset += page.compressed_page_size;
  }
}

/** The numbers that a header states or implies, none of which can be negative. */
function countsOf(page: PageHeader): number[] {
  const sizes = [page.compressed_page_size, page.uncompressed_page_size];
  const header = page.data_page_header_v2;
  if (!header) return [...sizes, (page.data_page_header ?? page.dictionary_page_header)?.num_values ?? 0];
  const { num_values, num_nulls, definition_levels_byte_length, repetition_levels_byte_length } = header;
  const levelBytes = definition_levels_byte_length + repetition_levels_byte_length;
  return [
    ...sizes.map((size) => size - levelBytes),
    num_nulls,
    num_values - num_nulls,
    definition_levels_byte_length,
    repetition_levels_byte_length,
  ];
}
