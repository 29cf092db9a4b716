select get_json_object('{"z": 1.50, "2": 1e3, "big": 12345678901234567890, "none": null}', '$');
--> {"z":1.5,"2":1000.0,"big":12345678901234567890,"none":null}
select get_json_object('{"a": 1} and more', '$.a'), get_json_object('{"a": 1', '$.a'), get_json_object('{"a": null}', '$.a');
--> 1 | NULL | NULL
select get_json_object('{"a": [{"b": [1]}, {"c": 0}, {"b": [2, 3]}]}', '$.a.b'), get_json_object('{"a": [1]}', '$.a[*]');
--> [1,2,3] | 1
select get_json_object('[[1, 2], [3]]', '$[*][0]'), get_json_object('[{"a": 1}]', '$.a'), get_json_object('[1]', '$[5]');
--> [1,3] | NULL | NULL
select get_json_object('{"__proto__": "\\u00e9"}', '$.__proto__'), get_json_object('{}', '$.constructor');
--> é | NULL
select json_tuple('not json', 'a', 'b');
--> NULL | NULL

select parse_url_tuple('HTTP://me:pw@Host.org:80/a b/../c?k=1&j=&k=2#top', 'PROTOCOL', 'USERINFO', 'HOST', 'PATH', 'QUERY:k', 'REF');
--> http | me:pw | Host.org | /a b/../c | 1 | top
select parse_url('example.org/a', 'HOST'), parse_url('http://h:port/', 'HOST'), parse_url('http://h/', 'host'), parse_url('http://[::1]:8/', 'HOST');
--> NULL | NULL | NULL | [::1]

select xpath('<a><b id="1">x</b><b>y</b></a>', 'a/b'), xpath('<a><b id="1"/></a>', '//@id'), xpath('', 'a');
--> [] | ["1"] | []
select xpath_int('<a>x</a>', 'a'), xpath_double('<a>x</a>', 'a'), xpath_string('<a xmlns="u"><b>&lt;</b></a>', 'a/b');
--> 0 | NaN | <

select xpath_string('<a', 'a');
--> error: cannot read '<a' as XML
select xpath_string('<a/>', 'a[');
--> error: is not a valid XPath
select xpath_string('<!DOCTYPE a [<!ENTITY e SYSTEM "castes.txt">]><a>&e;</a>', 'a');
--> error: entity not found
select get_json_object(repeat('[', 5000), '$');
--> error: nested more than 200 deep

select xpath_string('<x:a><x:b>1</x:b></x:a>', 'a/b');
--> 1
