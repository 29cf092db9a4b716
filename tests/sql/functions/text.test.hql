create table words (s string, n int);
insert into words values ('honeycomb', 3), ('Zürich', -2), ('', 1), (null, 1), ('  wax ', null);

-- Columns go through the byte kernels, and constants through the plain functions.
select length(s), octet_length(s), upper(s), concat('[', trim(s), ']'), substr(s, n, 2), instr(s, 'c') from words;
--> 9 | 9 | HONEYCOMB | [honeycomb] | ne | 6
--> 6 | 7 | ZÜRICH | [Zürich] | ch | 5
--> 0 | 0 |  | [] |  | 0
--> NULL | NULL | NULL | NULL | NULL | NULL
--> 6 | 6 |   WAX  | [wax] | NULL | 0
select s from words where s like '%o_e%b' or s like 'Z_rich';
--> honeycomb
--> Zürich
select substr('bee', 0, 2), substr('bee', 4), substr('bee', -4), substr('bee', 2, 0), substr(12345, 2, 2);
--> be |  |  |  | 23
select 'a%' like 'a\%', 'ab' like 'a\%', 'a\\b' like 'a\\b', '' like '%', '' like '_';
--> true | false | true | true | false
select concat(true, 1.50, 2D), concat(cast('a' as char(3)), cast('b' as char(3)), '|'), concat('a', null);
--> true1.52.0 | ab| | NULL
select concat_ws('-', array('a', null), null, 'b'), concat_ws(null, 'a');
--> a-null-b | NULL
select locate('e', 'bee', 3), locate('e', 'bee', 0), locate('e', 'bee', null), locate(null, 'bee');
--> 3 | 0 | 0 | NULL
select lpad('bee', 2, '*'), lpad('é', 4, 'üx'), rpad('a', 3, ''), repeat('a', -1), reverse('aé');
--> be | üxüé | NULL |  | éa
select substring_index('a.b.c', '.', 5), substring_index('a::b', '::', 1), substring_index('a::b', '::', -1);
--> a.b.c | a | :b
select replace('abc', '', '.'), translate('abcab', 'aab', 'xy'), initcap('hELLO wORLD-wide');
--> .a.b.c. | xcx | Hello World-wide
select soundex('Ashcraft'), soundex('Pfister'), soundex('é'), ascii('é'), chr(321), find_in_set('', 'a,,b');
--> A261 | P236 | NULL | -61 | A | 2
select field(1, '1', 1), field(null, null), elt(3, 'a', 'b');
--> 2 | 0 | NULL
select sentences('Mr. Smith paid 3.50, e.g. for well-known wax. Really?! Yes... no.');
--> [["Mr"],["Smith","paid","3.50","e.g","for","well-known","wax"],["Really"],["Yes","no"]]

select regexp_extract('abc', 'x', 0), regexp_extract('abc', '(x)?b', 1), regexp_extract('abc', '(b)');
-->  | NULL | b
select regexp_replace('abc', '(b)', '[$1$0\\$]'), regexp_replace('abc', '(b)', '$11'), regexp_replace('abc', 'b*', '-');
--> a[bb$]c | ab1c | -a--c-
select split('a,b,,', ','), split('ab', ''), str_to_map('a:1,b,c:2:3,,'), 'abc' rlike '';
--> ["a","b","",""] | ["a","b",""] | {"a":"1","b":null,"c":"2:3"} | false

select printf('%5d|%-5d|%05d|%,d|%+d|%(d|%x|%#o|%X', 1, 2, -3, 1234567, 5, -6, -1, 8, 255L);
-->     1|2    |-0003|1,234,567|+5|(6)|ffffffff|010|FF
select printf('%.2f|%10.3e|%g|%g|%,.1f|%08.2f|%.0f|%a', 1.005D, 12345.678D, 1.234e-5D, 123.456D, 1234567.25D, -1.5D, 2.5D, 0.1D);
--> 1.01| 1.235e+04|1.23400e-05|123.456|1,234,567.3|-0001.50|3|0x1.999999999999ap-4
select printf('%s|%S|%.2s|%b|%c|%%|%2$s|%<s|%s', 1e7D, 'a', 'abc', null, 65, 100BD);
--> 1.0E7|A|ab|false|A|%|a|a|100.0
select printf('%tF %<tT %<ta %<tB %<tj %<tr', timestamp '2020-02-03 15:04:05');
--> 2020-02-03 15:04:05 Mon February 034 03:04:05 PM

select mask('aB1-é'), mask(-1234), mask(date '2016-04-20', -1, -1, -1, -1, -1, -1, 5, -1), mask(1.5);
--> xXn-x | -1111 | 2016-06-20 | NULL
select mask_first_n('aB1-aB1', 3), mask_last_n(-123456, 2), mask_show_first_n(123456, 2, 'X', 'x', 'n', -1, '7');
--> xXn-aB1 | -123411 | 127777

select hex(-1), hex(unhex('ABC')), unhex('G'), hex(unbase64('YW Jj!ZA')), hex(encode('é', 'UTF-16')), hex(encode('蜂', 'GBK'));
--> FFFFFFFFFFFFFFFF | 0ABC | NULL | 61626364 | FEFF00E9 | B7E4
select decode(unhex('FFFEE900'), 'UTF-16'), decode(unhex('80'), 'windows-1252'), sha2('a', 7), aes_encrypt('a', 'short');
--> é | € | NULL | NULL

-- Unlike Hive, these never cut a character in two, and a wildcard matches a line break.
select substr('😀éa', 2, 1), 'a\nb' like 'a_b';
--> é | true
select in_file('queen', 'castes.txt'), in_file('que', 'castes.txt'), in_file('', 'castes.txt');
--> true | false | false

select in_file('queen', 'missing.txt');
--> error: missing.txt for in_file
select in_file(s, s) from words;
--> error: takes a constant
select repeat('ab', 2000000000);
--> error: the limit for a row is 64 MiB
select lpad('a', 2000000000, 'b');
--> error: the limit for a row is 64 MiB
select 'a' rlike '(a';
--> error: is not a valid regular expression
select regexp_extract('abc', 'b', 1);
--> error: the pattern has no group 1
select regexp_replace('abc', 'b', '$');
--> error: has a stray $
select printf('%d', 1.5D);
--> error: printf cannot print double with %d
select printf('%s %s', 1);
--> error: printf has no argument for %s
select encode('é', 'US-ASCII');
--> error: cannot write 'é' in US-ASCII
select decode(unhex('FF'), 'UTF-8');
--> error: cannot read the bytes FF as UTF-8
select concat_ws('-', 1);
--> error: takes a string or an array of strings as argument 2, not int
select substr('a');
--> error: substr takes 2 or 3 arguments, not 1
select repeat('ab', 10000000) rlike '^(a|b)*$';
--> error: repeats too often

-- A BIGINT serves as a position or a length, and does not wrap around.
select substr('abc', 2L), substr('abc', 4294967297L), substr('abc', 2, 9223372036854775807L);
--> bc |  | bc

-- Padding counts UTF-16 units, and half an emoji is a question mark.
select lpad('😀a', 4, 'x'), rpad('😀a', 4, 'x'), lpad('😀a', 1, 'x'), rpad('a', 2, '😀'), lpad('a', 3, '😀');
--> x😀a | 😀ax | ? | a? | 😀a

select sha2('a', 1), sha2('a', 2), crc32('é😀'), crc32(unhex('FF00'));
--> 86f7e437faa5a7fce15d1ddcb9eaeaea377667b8 | NULL | 2139118086 | 3539857293

-- Patterns are Java's: a group outlives its round of a repeat, and a match can cut an emoji in two.
select regexp_extract('ab', '(?:(a)|b)+', 1), split('abcde', '(?<=\\G..)'), regexp_replace('😀a', '[\\x{80}-\\x{ffff}]', ''), split('😀', '');
--> a | ["ab","cd","e"] | ?a | ["?","?",""]

select length(regexp_replace(concat('😀', repeat('ab', 10000)), '(.|\\n)*', ''));
--> 0

select regexp_replace(repeat('ab', 10000), '(?:(a)|b)+', '');
--> error: repeats too often
