/**
 * What Java 8 calls each zone in English, as `DateFormatSymbols.getZoneStrings` lists it. The platform's names differ,
 * and most zones have no abbreviation there. A line has the short and long names of standard time, those of summer
 * time, and the zones that bear them. Where a name has several meanings, the first line and its first zone win.
 */
export const ZONE_TABLE = `PST|Pacific Standard Time|PDT|Pacific Daylight Time|America/Los_Angeles America/Tijuana America/Vancouver
MST|Mountain Standard Time|MDT|Mountain Daylight Time|America/Denver America/Phoenix America/Boise America/Cambridge_Bay America/Ciudad_Juarez America/Creston America/Dawson America/Dawson_Creek America/Edmonton America/Fort_Nelson America/Hermosillo America/Inuvik America/Mazatlan America/Whitehorse
CST|Central Standard Time|CDT|Central Daylight Time|America/Chicago America/Bahia_Banderas America/Belize America/Chihuahua America/Costa_Rica America/El_Salvador America/Guatemala America/Indiana/Knox America/Indiana/Tell_City America/Managua America/Matamoros America/Menominee America/Merida America/Mexico_City America/Monterrey America/North_Dakota/Beulah America/North_Dakota/Center America/North_Dakota/New_Salem America/Ojinaga America/Winnipeg America/Rankin_Inlet America/Regina America/Resolute America/Swift_Current America/Tegucigalpa
EST|Eastern Standard Time|EDT|Eastern Daylight Time|America/New_York America/Panama America/Indianapolis America/Coral_Harbour America/Cancun America/Cayman America/Detroit America/Grand_Turk America/Indiana/Marengo America/Indiana/Petersburg America/Indiana/Vevay America/Indiana/Vincennes America/Indiana/Winamac America/Iqaluit America/Jamaica America/Louisville America/Kentucky/Monticello America/Toronto America/Nassau America/Port-au-Prince
HST|Hawaii Standard Time|HDT|Hawaii Daylight Time|Pacific/Honolulu America/Adak
AKST|Alaska Standard Time|AKDT|Alaska Daylight Time|America/Anchorage America/Sitka America/Juneau America/Metlakatla America/Nome America/Yakutat
AST|Atlantic Standard Time|ADT|Atlantic Daylight Time|America/Halifax America/Anguilla America/Antigua America/Aruba America/Barbados America/Blanc-Sablon America/Curacao America/Dominica America/Glace_Bay America/Goose_Bay America/Grenada America/Guadeloupe America/Kralendijk America/Lower_Princes America/Marigot America/Martinique America/Moncton America/Montserrat America/Port_of_Spain America/Puerto_Rico America/Santo_Domingo America/St_Barthelemy America/St_Kitts America/St_Lucia America/St_Thomas America/St_Vincent America/Thule America/Tortola Atlantic/Bermuda
NST|Newfoundland Standard Time|NDT|Newfoundland Daylight Time|America/St_Johns
CET|Central European Time|CEST|Central European Summer Time|Europe/Paris Africa/Algiers Africa/Ceuta Africa/Tunis Arctic/Longyearbyen Europe/Brussels Europe/Amsterdam Europe/Andorra Europe/Belgrade Europe/Berlin Europe/Bratislava Europe/Budapest Europe/Busingen Europe/Copenhagen Europe/Gibraltar Europe/Ljubljana Europe/Luxembourg Europe/Madrid Europe/Malta Europe/Monaco Europe/Oslo Europe/Podgorica Europe/Prague Europe/Rome Europe/San_Marino Europe/Sarajevo Europe/Skopje Europe/Stockholm Europe/Tirane Europe/Vaduz Europe/Vatican Europe/Vienna Europe/Warsaw Europe/Zagreb Europe/Zurich
GMT|Greenwich Mean Time|GMT|Greenwich Mean Time|Africa/Abidjan Africa/Bamako Africa/Banjul Africa/Bissau Africa/Conakry Africa/Dakar Africa/Freetown Africa/Lome Africa/Monrovia Africa/Nouakchott Africa/Ouagadougou Africa/Sao_Tome America/Danmarkshavn Atlantic/Reykjavik Atlantic/St_Helena
WET|Western European Time|WEST|Western European Summer Time|Europe/Lisbon Atlantic/Canary Atlantic/Faeroe Atlantic/Madeira
IST|Israel Standard Time|IDT|Israel Daylight Time|Asia/Jerusalem
JST|Japan Standard Time|JDT|Japan Daylight Time|Asia/Tokyo
EET|Eastern European Time|EEST|Eastern European Summer Time|Europe/Bucharest Africa/Cairo Africa/Tripoli Asia/Amman Asia/Beirut Asia/Damascus Asia/Gaza Asia/Hebron Asia/Nicosia Europe/Athens Europe/Chisinau Europe/Helsinki Europe/Kaliningrad Europe/Kiev Europe/Mariehamn Europe/Riga Europe/Sofia Europe/Tallinn Europe/Vilnius
CST|China Standard Time|CDT|China Daylight Time|Asia/Shanghai Asia/Macau Asia/Taipei
UTC|Coordinated Universal Time|UTC|Coordinated Universal Time|UTC
ACST|Australian Central Standard Time (Northern Territory)|ACDT|Australian Central Daylight Time (Northern Territory)|Australia/Darwin
AEST|Australian Eastern Standard Time (New South Wales)|AEDT|Australian Eastern Daylight Time (New South Wales)|Australia/Sydney Australia/Hobart
ART|Argentine Time|ARST|Argentine Summer Time|America/Buenos_Aires America/Catamarca America/Cordoba America/Jujuy America/Argentina/La_Rioja America/Mendoza America/Argentina/Rio_Gallegos America/Argentina/Salta America/Argentina/San_Juan America/Argentina/San_Luis America/Argentina/Tucuman America/Argentina/Ushuaia
GMT|Ghana Mean Time|GHST|Ghana Summer Time|Africa/Accra
EAT|Eastern African Time|EAST|Eastern African Summer Time|Africa/Addis_Ababa Africa/Asmera Africa/Dar_es_Salaam Africa/Djibouti Africa/Kampala Africa/Mogadishu Africa/Nairobi Indian/Antananarivo Indian/Comoro Indian/Mayotte
WAT|Western African Time|WAST|Western African Summer Time|Africa/Bangui Africa/Brazzaville Africa/Douala Africa/Kinshasa Africa/Lagos Africa/Libreville Africa/Luanda Africa/Malabo Africa/Ndjamena Africa/Niamey Africa/Porto-Novo
CAT|Central African Time|CAST|Central African Summer Time|Africa/Blantyre Africa/Bujumbura Africa/Gaborone Africa/Harare Africa/Juba Africa/Khartoum Africa/Kigali Africa/Lubumbashi Africa/Lusaka Africa/Maputo
SAST|South Africa Standard Time|SAST|South Africa Summer Time|Africa/Johannesburg Africa/Maseru Africa/Mbabane
CAT|Central African Time|WAT|Western African Time|Africa/Windhoek
BRT|Brasilia Time|BRST|Brasilia Summer Time|America/Araguaina America/Bahia America/Belem America/Fortaleza America/Maceio America/Recife America/Santarem America/Sao_Paulo
PYT|Paraguay Time|PYST|Paraguay Summer Time|America/Asuncion
AMT|Amazon Time|AMST|Amazon Summer Time|America/Boa_Vista America/Campo_Grande America/Cuiaba America/Manaus America/Porto_Velho
COT|Colombia Time|COST|Colombia Summer Time|America/Bogota
VET|Venezuela Time|VEST|Venezuela Summer Time|America/Caracas
GFT|French Guiana Time|GFST|French Guiana Summer Time|America/Cayenne
ACT|Acre Time|ACST|Acre Summer Time|America/Eirunepe America/Rio_Branco
WGT|Western Greenland Time|WGST|Western Greenland Summer Time|America/Godthab
ECT|Ecuador Time|ECST|Ecuador Summer Time|America/Guayaquil
GYT|Guyana Time|GYST|Guyana Summer Time|America/Guyana
CST|Cuba Standard Time|CDT|Cuba Daylight Time|America/Havana
BOT|Bolivia Time|BOST|Bolivia Summer Time|America/La_Paz
PET|Peru Time|PEST|Peru Summer Time|America/Lima
PMST|Pierre & Miquelon Standard Time|PMDT|Pierre & Miquelon Daylight Time|America/Miquelon
UYT|Uruguay Time|UYST|Uruguay Summer Time|America/Montevideo
FNT|Fernando de Noronha Time|FNST|Fernando de Noronha Summer Time|America/Noronha
SRT|Suriname Time|SRST|Suriname Summer Time|America/Paramaribo
CLT|Chile Time|CLST|Chile Summer Time|America/Santiago Antarctica/Palmer
EGT|Eastern Greenland Time|EGST|Eastern Greenland Summer Time|America/Scoresbysund
AWST|Australian Western Standard Time|AWDT|Australian Western Daylight Time|Antarctica/Casey Australia/Perth
DAVT|Davis Time|DAVST|Davis Summer Time|Antarctica/Davis
DDUT|Dumont-d'Urville Time|DDUST|Dumont-d'Urville Summer Time|Antarctica/DumontDUrville
AEST|Australian Eastern Standard Time (Macquarie)|AEDT|Australian Eastern Daylight Time (Macquarie)|Antarctica/Macquarie
MAWT|Mawson Time|MAWST|Mawson Summer Time|Antarctica/Mawson
NZST|New Zealand Standard Time|NZDT|New Zealand Daylight Time|Antarctica/McMurdo Pacific/Auckland
ROTT|Rothera Time|ROTST|Rothera Summer Time|Antarctica/Rothera
SYOT|Syowa Time|SYOST|Syowa Summer Time|Antarctica/Syowa
UTC|Coordinated Universal Time|CEST|Central European Summer Time|Antarctica/Troll
VOST|Vostok Time|VOSST|Vostok Summer Time|Antarctica/Vostok
AST|Arabia Standard Time|ADT|Arabia Daylight Time|Asia/Aden Asia/Baghdad Asia/Bahrain Asia/Kuwait Asia/Qatar Asia/Riyadh
ALMT|Alma-Ata Time|ALMST|Alma-Ata Summer Time|Asia/Almaty
ANAT|Anadyr Time|ANAST|Anadyr Summer Time|Asia/Anadyr
AQTT|Aqtau Time|AQTST|Aqtau Summer Time|Asia/Aqtau
AQTT|Aqtobe Time|AQTST|Aqtobe Summer Time|Asia/Aqtobe
TMT|Turkmenistan Time|TMST|Turkmenistan Summer Time|Asia/Ashgabat
AZT|Azerbaijan Time|AZST|Azerbaijan Summer Time|Asia/Baku
ICT|Indochina Time|ICST|Indochina Summer Time|Asia/Bangkok Asia/Saigon Asia/Phnom_Penh Asia/Vientiane
KGT|Kirgizstan Time|KGST|Kirgizstan Summer Time|Asia/Bishkek
BNT|Brunei Time|BNST|Brunei Summer Time|Asia/Brunei
IST|India Standard Time|IDT|India Daylight Time|Asia/Calcutta Asia/Colombo
YAKT|Yakutsk Time|YAKST|Yakutsk Summer Time|Asia/Chita Asia/Khandyga Asia/Yakutsk
CHOT|Choibalsan Time|CHOST|Choibalsan Summer Time|Asia/Ulaanbaatar
BDT|Bangladesh Time|BDST|Bangladesh Summer Time|Asia/Dhaka
TLT|Timor-Leste Time|TLST|Timor-Leste Summer Time|Asia/Dili
GST|Gulf Standard Time|GDT|Gulf Daylight Time|Asia/Dubai Asia/Muscat
TJT|Tajikistan Time|TJST|Tajikistan Summer Time|Asia/Dushanbe
HKT|Hong Kong Time|HKST|Hong Kong Summer Time|Asia/Hong_Kong
HOVT|Hovd Time|HOVST|Hovd Summer Time|Asia/Hovd
IRKT|Irkutsk Time|IRKST|Irkutsk Summer Time|Asia/Irkutsk
TRT|Turkey Time|TRST|Turkey Summer Time|Europe/Istanbul
WIB|West Indonesia Time|WIST|West Indonesia Summer Time|Asia/Jakarta Asia/Pontianak
WIT|East Indonesia Time|EIST|East Indonesia Summer Time|Asia/Jayapura
AFT|Afghanistan Time|AFST|Afghanistan Summer Time|Asia/Kabul
PETT|Petropavlovsk-Kamchatski Time|PETST|Petropavlovsk-Kamchatski Summer Time|Asia/Kamchatka
PKT|Pakistan Time|PKST|Pakistan Summer Time|Asia/Karachi
XJT|Xinjiang Standard Time|XJDT|Xinjiang Daylight Time|Asia/Urumqi
NPT|Nepal Time|NPST|Nepal Summer Time|Asia/Katmandu
KRAT|Krasnoyarsk Time|KRAST|Krasnoyarsk Summer Time|Asia/Krasnoyarsk Asia/Novokuznetsk
MYT|Malaysia Time|MYST|Malaysia Summer Time|Asia/Kuala_Lumpur Asia/Kuching
MAGT|Magadan Time|MAGST|Magadan Summer Time|Asia/Magadan
WITA|Central Indonesia Time|CIST|Central Indonesia Summer Time|Asia/Makassar
PST|Philippines Standard Time|PDT|Philippines Daylight Time|Asia/Manila
NOVT|Novosibirsk Time|NOVST|Novosibirsk Summer Time|Asia/Novosibirsk
ORAT|Oral Time|ORAST|Oral Summer Time|Asia/Oral
OMST|Omsk Time|OMSST|Omsk Summer Time|Asia/Omsk
KST|Korea Standard Time|KDT|Korea Daylight Time|Asia/Pyongyang Asia/Seoul
QOST|Kostanay Standard Time|QOSST|Kostanay Summer Time|Asia/Qostanay
QYZT|Qyzylorda Time|QYZST|Qyzylorda Summer Time|Asia/Qyzylorda
MMT|Myanmar Time|MMST|Myanmar Summer Time|Asia/Rangoon
SAKT|Sakhalin Time|SAKST|Sakhalin Summer Time|Asia/Sakhalin
UZT|Uzbekistan Time|UZST|Uzbekistan Summer Time|Asia/Samarkand Asia/Tashkent
SGT|Singapore Time|SGST|Singapore Summer Time|Asia/Singapore
SRET|Srednekolymsk Time|SREDT|Srednekolymsk Daylight Time|Asia/Srednekolymsk
GET|Georgia Time|GEST|Georgia Summer Time|Asia/Tbilisi
IRST|Iran Standard Time|IRDT|Iran Daylight Time|Asia/Tehran
BTT|Bhutan Time|BTST|Bhutan Summer Time|Asia/Thimphu
ULAT|Ulaanbaatar Time|ULAST|Ulaanbaatar Summer Time|Asia/Ulaanbaatar
VLAT|Ust-Nera Time|VLAST|Ust-Nera Summer Time|Asia/Ust-Nera
VLAT|Vladivostok Time|VLAST|Vladivostok Summer Time|Asia/Vladivostok
YEKT|Yekaterinburg Time|YEKST|Yekaterinburg Summer Time|Asia/Yekaterinburg
AMT|Armenia Time|AMST|Armenia Summer Time|Asia/Yerevan
AZOT|Azores Time|AZOST|Azores Summer Time|Atlantic/Azores
CVT|Cape Verde Time|CVST|Cape Verde Summer Time|Atlantic/Cape_Verde
GST|South Georgia Standard Time|GDT|South Georgia Daylight Time|Atlantic/South_Georgia
FKT|Falkland Is. Time|FKST|Falkland Is. Summer Time|Atlantic/Stanley
ACST|Australian Central Standard Time (South Australia)|ACDT|Australian Central Daylight Time (South Australia)|Australia/Adelaide
AEST|Australian Eastern Standard Time (Queensland)|AEDT|Australian Eastern Daylight Time (Queensland)|Australia/Brisbane Australia/Lindeman
ACST|Australian Central Standard Time (South Australia/New South Wales)|ACDT|Australian Central Daylight Time (South Australia/New South Wales)|Australia/Broken_Hill
ACWST|Australian Central Western Standard Time|ACWDT|Australian Central Western Daylight Time|Australia/Eucla
AEST|Australian Eastern Standard Time (Tasmania)|AEDT|Australian Eastern Daylight Time (Tasmania)|Australia/Hobart
LHST|Lord Howe Standard Time|LHDT|Lord Howe Daylight Time|Australia/Lord_Howe
AEST|Australian Eastern Standard Time (Victoria)|AEDT|Australian Eastern Daylight Time (Victoria)|Australia/Melbourne
EAST|Easter Is. Time|EASST|Easter Is. Summer Time|Pacific/Easter
GMT|Greenwich Mean Time|IST|Irish Summer Time|Europe/Dublin
GMT|Greenwich Mean Time|BST|British Summer Time|Europe/London Europe/Guernsey Europe/Isle_of_Man Europe/Jersey
MSK|Moscow Standard Time|MSD|Moscow Daylight Time|Europe/Minsk Europe/Moscow Europe/Simferopol Europe/Volgograd
SAMT|Samara Time|SAMST|Samara Summer Time|Europe/Samara
IOT|Indian Ocean Territory Time|IOST|Indian Ocean Territory Summer Time|Indian/Chagos
CXT|Christmas Island Time|CXST|Christmas Island Summer Time|Indian/Christmas
CCT|Cocos Islands Time|CCST|Cocos Islands Summer Time|Indian/Cocos
TFT|French Southern & Antarctic Lands Time|TFST|French Southern & Antarctic Lands Summer Time|Indian/Kerguelen
SCT|Seychelles Time|SCST|Seychelles Summer Time|Indian/Mahe
MVT|Maldives Time|MVST|Maldives Summer Time|Indian/Maldives
MUT|Mauritius Time|MUST|Mauritius Summer Time|Indian/Mauritius
RET|Reunion Time|REST|Reunion Summer Time|Indian/Reunion
MHT|Marshall Islands Time|MHST|Marshall Islands Summer Time|Pacific/Kwajalein Pacific/Majuro
MET|Middle Europe Time|MEST|Middle Europe Summer Time|Europe/Brussels
WSST|West Samoa Standard Time|WSDT|West Samoa Daylight Time|Pacific/Apia
CHAST|Chatham Standard Time|CHADT|Chatham Daylight Time|Pacific/Chatham
BST|Bougainville Standard Time|BST|Bougainville Daylight Time|Pacific/Bougainville
CHUT|Chuuk Time|CHUST|Chuuk Summer Time|Pacific/Truk
VUT|Vanuatu Time|VUST|Vanuatu Summer Time|Pacific/Efate
PHOT|Phoenix Is. Time|PHOST|Phoenix Is. Summer Time|Pacific/Enderbury
TKT|Tokelau Time|TKST|Tokelau Summer Time|Pacific/Fakaofo
FJT|Fiji Time|FJST|Fiji Summer Time|Pacific/Fiji
TVT|Tuvalu Time|TVST|Tuvalu Summer Time|Pacific/Funafuti
GALT|Galapagos Time|GALST|Galapagos Summer Time|Pacific/Galapagos
GAMT|Gambier Time|GAMST|Gambier Summer Time|Pacific/Gambier
SBT|Solomon Is. Time|SBST|Solomon Is. Summer Time|Pacific/Guadalcanal
ChST|Chamorro Standard Time|ChDT|Chamorro Daylight Time|Pacific/Guam Pacific/Saipan
LINT|Line Is. Time|LINST|Line Is. Summer Time|Pacific/Kiritimati
KOST|Kosrae Time|KOSST|Kosrae Summer Time|Pacific/Kosrae
MART|Marquesas Time|MARST|Marquesas Summer Time|Pacific/Marquesas
SST|Samoa Standard Time|SDT|Samoa Daylight Time|Pacific/Midway Pacific/Pago_Pago
NRT|Nauru Time|NRST|Nauru Summer Time|Pacific/Nauru
NUT|Niue Time|NUST|Niue Summer Time|Pacific/Niue
NFT|Norfolk Time|NFST|Norfolk Summer Time|Pacific/Norfolk
NCT|New Caledonia Time|NCST|New Caledonia Summer Time|Pacific/Noumea
PWT|Palau Time|PWST|Palau Summer Time|Pacific/Palau
PST|Pitcairn Standard Time|PDT|Pitcairn Daylight Time|Pacific/Pitcairn
PONT|Pohnpei Time|PONST|Pohnpei Summer Time|Pacific/Ponape
PGT|Papua New Guinea Time|PGST|Papua New Guinea Summer Time|Pacific/Port_Moresby
CKT|Cook Is. Time|CKHST|Cook Is. Summer Time|Pacific/Rarotonga
TAHT|Tahiti Time|TAHST|Tahiti Summer Time|Pacific/Tahiti
GILT|Gilbert Is. Time|GILST|Gilbert Is. Summer Time|Pacific/Tarawa
TOT|Tonga Time|TOST|Tonga Summer Time|Pacific/Tongatapu
WAKT|Wake Time|WAKST|Wake Summer Time|Pacific/Wake
WFT|Wallis & Futuna Time|WFST|Wallis & Futuna Summer Time|Pacific/Wallis`;
